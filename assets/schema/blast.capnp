# The payload of a .blast file (PXAS, CPNB), laid out as the engine's files are.
# After a change, write blast_capnp.rs again with .ci/schema.
@0xd6b1a57c3e9f4a21;

# The code generator knows this annotation by its id.
annotation parentModule @0xabee386cd1450364 (file) :Text;
$parentModule("formats::o3de::blast");

struct PhysicsAsset {
  baseBondHealth @0 :Float32;
  baseChunkHealth @1 :Float32;
  toolkit @2 :Toolkit;
  chunks @3 :List(PhysicsChunk);
  hulls @4 :List(Hull);
}

struct Toolkit {
  core @0 :Core;
  joints @1 :List(Joint);
}

# O3DE uses none.
struct Joint {}

struct Core {
  unused @0 :AnyPointer;
  id @1 :Id;
  graph @2 :Graph;
  chunks @3 :List(Chunk);  # Parents come before their children.
  bonds @4 :List(Bond);
  chunkCount @5 :UInt32;
  leafCount @6 :UInt32;
  firstBelowSupport @7 :UInt32;  # The chunk count if there is none.
  bondCount @8 :UInt32;
  leavesUnder @9 :List(UInt32);  # By chunk.
  nodes @10 :List(UInt32);  # By chunk; 0xFFFFFFFF unless it is a support chunk.
}

struct Id {
  bytes @0 :Data;  # Exactly 16.
}

struct Chunk {
  volume @0 :Float32;
  parent @1 :UInt32;  # 0xFFFFFFFF for a root.
  centroid @2 :List(Float32);
  firstChild @3 :UInt32;
  endOfChildren @4 :UInt32;
}

struct Bond {
  area @0 :Float32;
  normal @1 :List(Float32);
  centroid @2 :List(Float32);
}

# Compressed rows: each node's neighbours, and the bond to each.
struct Graph {
  chunks @0 :List(UInt32);  # By node. The world's is 0xFFFFFFFF, and comes last.
  starts @1 :List(UInt32);
  neighbours @2 :List(UInt32);
  bonds @3 :List(UInt32);
  nodeCount @4 :UInt32;
}

struct PhysicsChunk {
  firstHull @0 :UInt32;
  hullCount @1 :UInt32;
  isStatic @2 :Bool;
}

struct Hull {
  pose @0 :Pose;
  geometry @1 :Geometry;
}

struct Pose {
  rotation @0 :Vector;
  position @1 :Vector;
}

struct Geometry {
  scale @0 :Scale;
  cooked @1 :Data;  # A PhysX convex mesh.
}

struct Scale {
  factors @0 :Vector;
  axes @1 :Vector;
}

# A point has no w; a quaternion has.
struct Vector {
  x @0 :Float32;
  y @1 :Float32;
  z @2 :Float32;
  w @3 :Float32;
}
