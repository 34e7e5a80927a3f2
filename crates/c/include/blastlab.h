// Blastlab's damage rules, for any engine. docs/guides/other-engines.md is the guide.
//
// Load each exported file as a bl_asset, and place copies of it in a bl_level. Your game is the
// *host*: it owns the rigid bodies. It tells the level of shots and of its physics' contacts, and
// the level answers with events, such as "these chunks are now a body".
//
// Units    Metres, kilograms and seconds. Coordinates are right-handed, with Y up. The *model's
//          frame* is that of the .glb beside the exported file. All else is in the world.
// Errors   A call that returns anything but BL_OK has changed nothing, and has written no result.
//          bl_last_error() says why. Null pointers, numbers that are not finite, stale ids and
//          damaged bytes are all refused.
// Pointers A pointer that is not null must point at as many items as its count says, and a level or
//          an asset must not be used once it is freed. An empty array may be null. The library
//          keeps no pointer of yours. What it points at in a result is its own: never free that.
// Threads  One thread at a time may use a level. Any number of threads may share an asset.

#ifndef BLASTLAB_H
#define BLASTLAB_H

// Generated from crates/c/src by `cargo run -p blastlab-c-header`. Do not edit.

#include <stddef.h>
#include <stdint.h>

// As the `distance` of bl_level_fire(), this takes the weapon's own distance, as the editor does.
#define BL_WEAPONS_OWN_DISTANCE -1.0

// This number rises whenever a struct or a function changes so that a host must be built again.
#define BL_INTERFACE_VERSION 1

// How a call went.
enum bl_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The call succeeded.
    BL_OK = 0,
    // A pointer is null, or an array is misaligned or impossibly long.
    BL_BAD_POINTER = 1,
    // A number is not finite or is out of its range, or is not a value of its enum.
    BL_BAD_VALUE = 2,
    // The bytes are damaged, cut off, of a newer version or of another asset.
    BL_UNREADABLE = 3,
    // The object was never added to this level, or has been removed.
    BL_UNKNOWN_OBJECT = 4,
    // The asset has no such weapon.
    BL_UNKNOWN_WEAPON = 5,
    // The chunk has no body, or does not name its piece any longer.
    BL_STALE_CHUNK = 6,
    // A contact names one of the game's bodies that the step does not list.
    BL_UNKNOWN_BODY = 7,
    // A step was reported before the events of earlier calls had been taken.
    BL_EVENTS_NOT_TAKEN = 8,
    // A client was asked to deal damage.
    BL_NOT_THE_SERVER = 9,
    // The library has a bug. The level may be half changed, so it refuses all further calls. Free it.
    BL_INTERNAL_ERROR = 10,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum bl_status bl_status;
#else
typedef uint32_t bl_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a weapon fires.
enum bl_round
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // A shot of a gun.
    BL_ROUND_BULLET = 0,
    // A shot that strikes and then explodes.
    BL_ROUND_SHELL = 1,
    // An explosion. Fire it at every object that is near.
    BL_ROUND_SHOCK_WAVE = 2,
    // A ball that the host's physics flies; see BL_EVENT_LAUNCHED.
    BL_ROUND_PROJECTILE = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum bl_round bl_round;
#else
typedef uint32_t bl_round;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an event asks for. Each kind names its member of bl_event_data.
enum bl_event_kind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // `piece`: make a body for this piece, or replace the one that it has.
    BL_EVENT_PIECE = 0,
    // `removed`: remove this piece's body, and wake what lay on it.
    BL_EVENT_REMOVED = 1,
    // `piece_accelerated`: add to a piece's velocity and spin.
    BL_EVENT_PIECE_ACCELERATED = 2,
    // `body_accelerated`: one of the game's bodies has broken through something, and gets speed back.
    BL_EVENT_BODY_ACCELERATED = 3,
    // `passing`: a thrown piece must not collide with some others, or it would jam in its hole.
    BL_EVENT_PASSING = 4,
    // `launched`: a weapon has fired a ball. Make a body for it, with continuous collision
    // detection, and report it as one of the game's own.
    BL_EVENT_LAUNCHED = 5,
    // `shown`: draw these joints of the model with the transform of this piece's body. A joint is
    // hidden until an event shows it.
    BL_EVENT_SHOWN = 6,
    // `hidden`: hide these joints at once, by giving them a scale of 0.
    BL_EVENT_HIDDEN = 7,
    // `retired`: a piece is over a debris budget, and has no body any longer. Hide its joints, at
    // once or by letting them shrink.
    BL_EVENT_RETIRED = 8,
    // `damaged`: a hit has landed. A gun gives one of these for each pellet that strikes.
    BL_EVENT_DAMAGED = 9,
    // `broke`: a bond has broken.
    BL_EVENT_BROKE = 10,
    // `impact`: a piece has struck something, or has been struck.
    BL_EVENT_IMPACT = 11,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum bl_event_kind bl_event_kind;
#else
typedef uint32_t bl_event_kind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What can be on one side of a contact.
enum bl_side_kind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Anything that stands still and is not destructible.
    BL_SIDE_WORLD = 0,
    // A collider of a chunk.
    BL_SIDE_CHUNK = 1,
    // One of the game's own bodies.
    BL_SIDE_BODY = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum bl_side_kind bl_side_kind;
#else
typedef uint32_t bl_side_kind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// An exported asset. Load it once, and share it among all of its copies.
typedef struct bl_asset bl_asset;

// The destructible objects of one physics world.
//
// After each step of its physics the host calls bl_level_advance(). After that call, and any other
// that changes something, it applies bl_level_take_events(). A step must be reported before the
// next hit, because the hit may change the bodies that the step's contacts name.
typedef struct bl_level bl_level;

// A point or a vector.
typedef struct bl_vec3 {
    double x;
    double y;
    double z;
} bl_vec3;

// The size of an asset.
typedef struct bl_asset_info {
    // The number of chunks at all levels.
    uint32_t chunk_count;
    // The number of joints in the model's skin.
    uint32_t joint_count;
    uint32_t weapon_count;
    uint32_t substance_count;
    // The box round the whole asset, in the model's frame.
    struct bl_vec3 bounds_min;
    struct bl_vec3 bounds_max;
} bl_asset_info;

// One of the project's weapons.
typedef struct bl_weapon {
    // In UTF-8. It lasts as long as the asset.
    const char *name;
    bl_round round;
    // In rounds a minute. The library does not enforce it.
    double rate_of_fire;
    // The outer radius of its explosion, in metres, or 0 if it has none.
    double blast_radius;
} bl_weapon;

// What a part of an asset is made of, for a game to choose its sounds and its dust by.
typedef struct bl_substance {
    // The material's name, in UTF-8. It lasts as long as the asset.
    const char *name;
    // The material's colour, in sRGB.
    uint8_t red;
    uint8_t green;
    uint8_t blue;
} bl_substance;

// 0 is false, and any other value is true. It is not C's `bool`, which C# would have to marshal.
typedef uint32_t bl_bool;

// A corner of a hull, in the model's frame. It has the single precision that engines take meshes in.
typedef struct bl_corner {
    float x;
    float y;
    float z;
} bl_corner;

// One convex collider.
typedef struct bl_hull {
    const struct bl_corner *corners;
    size_t corner_count;
} bl_hull;

// One destructible object of a level. Objects are numbered from 0 in the order in which they were
// added, and a number is never used again.
typedef uint32_t bl_object;

// A group of chunks that moves as one rigid body.
typedef struct bl_piece {
    // The object that the piece is of.
    bl_object object;
    // The lowest of its chunks. So a server and its clients agree on the names of pieces.
    uint32_t chunk;
} bl_piece;

// A list of chunks or of joints.
typedef struct bl_indices {
    const uint32_t *items;
    size_t count;
} bl_indices;

// An inertia tensor or its inverse. It is symmetric, so its columns are also its rows.
typedef struct bl_mat3 {
    struct bl_vec3 x;
    struct bl_vec3 y;
    struct bl_vec3 z;
} bl_mat3;

// A rotation. Its length must be within 1 % of 1, so a struct of zeros is refused.
typedef struct bl_quat {
    double x;
    double y;
    double z;
    double w;
} bl_quat;

// A rotation, and then a shift. There is no scale.
typedef struct bl_transform {
    struct bl_vec3 position;
    struct bl_quat rotation;
} bl_transform;

// All that is needed to make a piece's rigid body. The body's own frame is the model's.
typedef struct bl_piece_body {
    struct bl_piece piece;
    // Give the body the hulls of each of these; see bl_asset_get_hulls(). They are in rising order.
    struct bl_indices chunks;
    // True for a static body.
    bl_bool is_fixed;
    // False for a loose piece that may start asleep.
    bl_bool is_awake;
    // In kilograms.
    double mass;
    // The centre of mass, in the model's frame.
    struct bl_vec3 center;
    // The inertia tensor about the centre of mass, along the model's axes.
    struct bl_mat3 inertia;
    // From the model's frame to the world.
    struct bl_transform transform;
    // The velocity of the centre of mass, in m/s.
    struct bl_vec3 velocity;
    // In rad/s.
    struct bl_vec3 spin;
} bl_piece_body;

// A change in the motion of a loose piece.
typedef struct bl_piece_accelerated {
    struct bl_piece piece;
    // In m/s.
    struct bl_vec3 velocity_change;
    // In rad/s.
    struct bl_vec3 spin_change;
    // False for the wind's drag, which should not keep a body from falling asleep.
    bl_bool wakes;
} bl_piece_accelerated;

// A change in the motion of one of the game's own bodies.
typedef struct bl_body_accelerated {
    // The id in the body's bl_body.
    uint64_t body;
    // In m/s.
    struct bl_vec3 velocity_change;
    // In rad/s.
    struct bl_vec3 spin_change;
} bl_body_accelerated;

// The pieces of its own object that a piece passes through.
typedef struct bl_passing {
    struct bl_piece piece;
    // The lowest chunk of each. This replaces the piece's former list, and an empty list ends it.
    struct bl_indices through;
} bl_passing;

// A ball that a weapon has fired.
typedef struct bl_launched {
    // The object that the weapon was fired at.
    bl_object object;
    // The ball's centre.
    struct bl_vec3 position;
    // In m/s.
    struct bl_vec3 velocity;
    // In kilograms.
    double mass;
    // In metres.
    double radius;
} bl_launched;

// The joints that follow a piece's body.
typedef struct bl_shown {
    struct bl_piece piece;
    // Its chunks, and those of their seams that have opened. This replaces the former list.
    struct bl_indices joints;
} bl_shown;

// Joints that are not to be drawn.
typedef struct bl_hidden {
    bl_object object;
    struct bl_indices joints;
} bl_hidden;

// A piece as it was when it lost its body.
typedef struct bl_retired {
    bl_object object;
    struct bl_indices joints;
    // The last transform of its body.
    struct bl_transform transform;
    // Its centre of mass.
    struct bl_vec3 center;
    // In m/s.
    struct bl_vec3 velocity;
} bl_retired;

// The place and the material for a sound or for dust.
typedef struct bl_spot {
    bl_object object;
    // An index for bl_asset_get_substance().
    uint32_t substance;
    struct bl_vec3 point;
} bl_spot;

// A hit that has landed.
typedef struct bl_damaged {
    struct bl_spot spot;
    // The health that bonds lost. It is 0 for a bullet that did nothing.
    double lost;
} bl_damaged;

// A bond that has broken.
typedef struct bl_broke {
    struct bl_spot spot;
    // The area of the crack, in square metres.
    double area;
} bl_broke;

// A collision.
typedef struct bl_impact {
    struct bl_spot spot;
    // In N*s.
    double impulse;
    // The speed at which the two closed, in m/s.
    double speed;
} bl_impact;

// The details of an event. Read only the member that its kind names.
typedef union bl_event_data {
    struct bl_piece_body piece;
    struct bl_piece removed;
    struct bl_piece_accelerated piece_accelerated;
    struct bl_body_accelerated body_accelerated;
    struct bl_passing passing;
    struct bl_launched launched;
    struct bl_shown shown;
    struct bl_hidden hidden;
    struct bl_retired retired;
    struct bl_damaged damaged;
    struct bl_broke broke;
    struct bl_impact impact;
} bl_event_data;

// Something that the host must do, or may show.
typedef struct bl_event {
    bl_event_kind kind;
    union bl_event_data data;
} bl_event;

// An explosion: damage that falls off with the distance from a point.
typedef struct bl_shock_wave {
    struct bl_vec3 center;
    // The amount inside the inner radius.
    double damage;
    // The distance up to which the amount is full.
    double inner_radius;
    // The distance at which the amount has fallen to 0.
    double outer_radius;
    // The impulse on loose chunks, in N*s for each square metre. With 0, nothing is thrown.
    double push;
} bl_shock_wave;

// A blast along a line: damage that falls off with the distance from a segment.
typedef struct bl_capsule {
    struct bl_vec3 start;
    struct bl_vec3 end;
    // The amount inside the inner radius.
    double damage;
    // The distance up to which the amount is full.
    double inner_radius;
    // The distance at which the amount has fallen to 0.
    double outer_radius;
} bl_capsule;

// Damage to the bonds that would slide if a row of chunks were driven along `direction`.
typedef struct bl_shear {
    // Where the row starts.
    struct bl_vec3 center;
    // Any length but 0 will do.
    struct bl_vec3 direction;
    // The amount inside the inner radius.
    double damage;
    // The distance up to which the amount is full.
    double inner_radius;
    // The distance at which the amount has fallen to 0.
    double outer_radius;
} bl_shear;

// A slice: damage to the bonds that a flat blade passes through.
typedef struct bl_triangle {
    struct bl_vec3 a;
    struct bl_vec3 b;
    struct bl_vec3 c;
    // The amount, which has no falloff.
    double damage;
} bl_triangle;

// A knock: damage that falls off with the distance travelled through unbroken bonds.
typedef struct bl_impact_spread {
    // The damage spreads from the chunk that is nearest to this point.
    struct bl_vec3 center;
    // The amount inside the inner radius.
    double damage;
    // The distance up to which the amount is full.
    double inner_radius;
    // The distance at which the amount has fallen to 0.
    double outer_radius;
} bl_impact_spread;

// Damage along a ray, to all the bonds of each chunk that the ray strikes.
typedef struct bl_bullet {
    // The point that is aimed at. The bullet strikes whatever is first in its way.
    struct bl_vec3 point;
    // Any length but 0 will do.
    struct bl_vec3 direction;
    // The amount at the first chunk that a pellet strikes.
    double damage;
    // The thickness that uses a pellet up, in metres of a material as dense as water.
    double penetration;
    // The number of rays, up to 100. The first goes exactly through `point`.
    uint32_t pellets;
    // The angle between the aim and the outermost pellet, in degrees. It must be under 90.
    double spread;
    // How far the muzzle is from `point`.
    double distance;
    // The impulse on each loose chunk that is struck, in N*s.
    double impulse;
} bl_bullet;

// A bullet that explodes where it first strikes. A bond takes the larger of the two amounts.
typedef struct bl_shell {
    // The point that is aimed at. A shell that strikes nothing explodes here.
    struct bl_vec3 point;
    // These four are as in bl_bullet.
    struct bl_vec3 direction;
    double damage;
    double penetration;
    double distance;
    // These four are the explosion's, as in bl_shock_wave.
    double blast_damage;
    double inner_radius;
    double outer_radius;
    double push;
} bl_shell;

// What has changed in one object, for bl_level_apply_changes().
typedef struct bl_record {
    bl_object object;
    const uint8_t *bytes;
    size_t byte_count;
} bl_record;

// A piece as it is after the step.
typedef struct bl_piece_motion {
    struct bl_piece piece;
    // The transform of its body, from the model's frame to the world.
    struct bl_transform transform;
    // The velocity of its centre of mass, in m/s.
    struct bl_vec3 velocity;
    // In rad/s.
    struct bl_vec3 spin;
} bl_piece_motion;

// Where a body's centre of mass is, and how the body moves.
typedef struct bl_body_motion {
    struct bl_vec3 center;
    // In m/s.
    struct bl_vec3 velocity;
    // In rad/s.
    struct bl_vec3 spin;
} bl_body_motion;

// One of the game's own bodies, such as a cannonball or a car.
typedef struct bl_body {
    // Any number that the game likes.
    uint64_t id;
    // In 1/kg. It is 0 for a body that impacts do not move, such as a lift. Such a body pushes
    // loose pieces, and never breaks a fixed one.
    double inverse_mass;
    // The inverse of the inertia tensor about the centre of mass, along the world's axes.
    struct bl_mat3 inverse_inertia;
    // The body before the step. Impacts are judged by this, because the step has stopped it.
    struct bl_body_motion before;
    // The body after the step.
    struct bl_body_motion after;
} bl_body;

// One side of a contact.
typedef struct bl_side {
    // A bl_side_kind.
    uint32_t kind;
    // For BL_SIDE_CHUNK: the object, and the chunk whose collider is touched.
    bl_object object;
    uint32_t chunk;
    // For BL_SIDE_BODY: the id of a body that the step lists.
    uint64_t body;
} bl_side;

// One point at which two things touched, or nearly did. Its impulse is not asked for.
typedef struct bl_contact {
    struct bl_side first;
    struct bl_side second;
    struct bl_vec3 point;
    // From the first side to the second.
    struct bl_vec3 normal;
    // How far they overlap, in metres. A gap is negative. Pass 0 if the engine does not say.
    double depth;
} bl_contact;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Reads the bytes of a .blastlab file. Free the asset with bl_asset_free().
bl_status bl_asset_load(const uint8_t *bytes, size_t byte_count, struct bl_asset **out_asset);

// Frees an asset, or does nothing with null. Its objects in a level live on.
void bl_asset_free(struct bl_asset *asset);

// Counts what an asset has.
bl_status bl_asset_get_info(const struct bl_asset *asset, struct bl_asset_info *out_info);

// Describes the weapon at an index below `weapon_count`.
bl_status bl_asset_get_weapon(const struct bl_asset *asset,
                              uint32_t weapon,
                              struct bl_weapon *out_weapon);

// Finds the index of a weapon, which may differ from one export to the next. `name` is in UTF-8.
// Letter case and surrounding spaces do not count.
bl_status bl_asset_find_weapon(const struct bl_asset *asset,
                               const char *name,
                               uint32_t *out_weapon);

// Describes the substance at an index below `substance_count`.
bl_status bl_asset_get_substance(const struct bl_asset *asset,
                                 uint32_t substance,
                                 struct bl_substance *out_substance);

// Lists a chunk's convex colliders. They last as long as the asset.
//
// A chunk of a fixed piece has its full size, so that no ray passes through the joints of a wall.
// A loose one is a little smaller, so that it does not jam.
bl_status bl_asset_get_hulls(const struct bl_asset *asset,
                             uint32_t chunk,
                             bl_bool is_fixed,
                             const struct bl_hull **out_hulls,
                             size_t *out_count);

// Takes the events since the last call. Apply them in order. They and their lists last until the
// next call of this function on this level.
bl_status bl_level_take_events(struct bl_level *level,
                               const struct bl_event **out_events,
                               size_t *out_count);

// Fires one round of one of its asset's weapons at an object.
//
// `point` is where the shot lands: what the game's ray has found, or where a grenade lies.
// `direction` is the way that it flies, with any length but 0. `distance` is how far the muzzle is
// from `point`, which pellets spread over, or BL_WEAPONS_OWN_DISTANCE.
bl_status bl_level_fire(struct bl_level *level,
                        bl_object object,
                        uint32_t weapon,
                        struct bl_vec3 point,
                        struct bl_vec3 direction,
                        double distance);

// Stresses an object by an exact impulse, in N*s, on the chunk that is nearest to `point`. It moves
// nothing. If no chunk is within a chunk's width, nothing happens.
bl_status bl_level_apply_impulse(struct bl_level *level,
                                 bl_object object,
                                 struct bl_vec3 point,
                                 struct bl_vec3 impulse);

// Deals a shock wave to an object.
bl_status bl_level_hit_shock_wave(struct bl_level *level,
                                  bl_object object,
                                  const struct bl_shock_wave *hit);

// Deals a capsule's damage to an object.
bl_status bl_level_hit_capsule(struct bl_level *level,
                               bl_object object,
                               const struct bl_capsule *hit);

// Deals a shear to an object.
bl_status bl_level_hit_shear(struct bl_level *level, bl_object object, const struct bl_shear *hit);

// Slices an object.
bl_status bl_level_hit_triangle(struct bl_level *level,
                                bl_object object,
                                const struct bl_triangle *hit);

// Deals a knock to an object.
bl_status bl_level_hit_impact_spread(struct bl_level *level,
                                     bl_object object,
                                     const struct bl_impact_spread *hit);

// Fires a bullet that is not one of the asset's weapons at an object.
bl_status bl_level_hit_bullet(struct bl_level *level,
                              bl_object object,
                              const struct bl_bullet *hit);

// Fires a shell that is not one of the asset's weapons at an object.
bl_status bl_level_hit_shell(struct bl_level *level, bl_object object, const struct bl_shell *hit);

// Makes an empty level. Free it with bl_level_free().
bl_status bl_level_new(struct bl_level **out_level);

// Frees a level, or does nothing with null.
void bl_level_free(struct bl_level *level);

// Places a copy of an asset. `placement` takes the model's frame to the world. The next events make
// the object's bodies.
//
// An object that leans bears other loads than the one in the editor, and may not stand.
bl_status bl_level_add(struct bl_level *level,
                       const struct bl_asset *asset,
                       const struct bl_transform *placement,
                       bl_object *out_object);

// Takes an object out of the level, with all of its debris. The next events remove its bodies.
bl_status bl_level_remove(struct bl_level *level, bl_object object);

// Sets the wind that blows on an object from now on, in m/s. Each change costs a solve of the
// object's loads, so change it in gusts, and not in every frame.
bl_status bl_level_set_wind(struct bl_level *level, bl_object object, struct bl_vec3 velocity);

// Sets the most pieces of debris that move at once, and the most that there are, over all objects.
// Past a limit, the smallest are retired. The defaults are 1500 and 5000.
bl_status bl_level_set_budget(struct bl_level *level, uint32_t most_moving, uint32_t most_pieces);

// Makes this the level of a client, or again of a server. A client breaks only what
// bl_level_apply_changes() tells it to.
bl_status bl_level_set_client(struct bl_level *level, bl_bool is_client);

// Tells whether a step without contacts would change nothing, so that it need not be reported.
bl_status bl_level_is_idle(struct bl_level *level, bl_bool *out_is_idle);

// Tells whether the model's intact mesh can still stand for an object, with the transform of any of
// its pieces.
bl_status bl_level_is_whole(struct bl_level *level, bl_object object, bl_bool *out_is_whole);

// Gives the share of an object's mass that has come loose, from 0 to 1, as the editor counts it.
bl_status bl_level_mass_loose(struct bl_level *level, bl_object object, double *out_share);

// Saves an object's damage, and the places and speeds of its pieces. The bytes last until this
// level's next save.
bl_status bl_level_save(struct bl_level *level,
                        bl_object object,
                        const uint8_t **out_bytes,
                        size_t *out_count);

// Puts an object back as it was at a save, which may be of any copy of the same asset. The next
// events replace all of its bodies.
bl_status bl_level_restore(struct bl_level *level,
                           bl_object object,
                           const uint8_t *bytes,
                           size_t byte_count);

// For a server: takes the record of each object that has changed since the last call. The records
// last until the next call of this function on this level.
//
// Send them reliably and in order. A client that joins late, or after a restore, needs a save first.
bl_status bl_level_take_changes(struct bl_level *level,
                                const struct bl_record **out_records,
                                size_t *out_count);

// For a client: applies one of the server's records to its own copy of the object.
bl_status bl_level_apply_changes(struct bl_level *level,
                                 bl_object object,
                                 const uint8_t *bytes,
                                 size_t byte_count);

// Why the latest failed call on this thread failed, in UTF-8. It is empty if none has, and never
// null. The text lasts until another call fails on this thread.
const char *bl_last_error(void);

// Takes in a step of the host's physics that has just been made: its impacts, and the wear of weight
// and wind. Wear keeps its own clock of 1/60 s, whatever the length of the steps.
//
// `seconds` is above 0, and at most 1. `pieces` has every piece that is awake; one that is left out
// is taken to be asleep. `bodies` has the game's own bodies that the contacts name. `contacts` has
// those of the awake pieces and of `bodies`, with the points of one pair of colliders one after
// another.
bl_status bl_level_advance(struct bl_level *level,
                           double seconds,
                           const struct bl_piece_motion *pieces,
                           size_t piece_count,
                           const struct bl_body *bodies,
                           size_t body_count,
                           const struct bl_contact *contacts,
                           size_t contact_count);

// The BL_INTERFACE_VERSION that the library was built with. Go on only if it equals your header's.
uint32_t bl_interface_version(void);

// The release of Blastlab that the library is of, as "MAJOR.MINOR.PATCH".
const char *bl_version(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* BLASTLAB_H */
