// A host with no physics, for an exported wall. It counts the hits that each weapon takes, strikes
// the wall with a ball, saves and restores it, and passes bad input.
//
//   cargo build --release -p blastlab-c
//   mcs -unsafe Host.cs ../include/Blastlab.cs
//   LD_LIBRARY_PATH=../../../target/release mono Host.exe wall.blastlab

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;
using Blastlab;
using static Blastlab.Native;

/// A level with one object. A game keeps a rigid body where this keeps only its mass.
sealed unsafe class World : IDisposable
{
    public readonly bl_level* Level;
    public readonly uint Wall;
    public readonly Dictionary<uint, double> MassOfPiece = new Dictionary<uint, double>();
    public double ImpactImpulse, BallSpeedGain;

    public World(bl_asset* asset)
    {
        bl_level* level;
        uint wall;
        var atOrigin = new bl_transform { rotation = new bl_quat { w = 1 } };
        Host.Check(bl_level_new(&level));
        Host.Check(bl_level_add(level, asset, &atOrigin, &wall));
        Level = level;
        Wall = wall;
        ApplyEvents();
    }

    public double MassLoose()
    {
        double share;
        Host.Check(bl_level_mass_loose(Level, Wall, &share));
        return share;
    }

    public void ApplyEvents()
    {
        bl_event* events;
        UIntPtr count;
        Host.Check(bl_level_take_events(Level, &events, &count));
        for (int i = 0; i < (int)count; i++)
        {
            // The other events need physics, a renderer or sound.
            bl_event_data data = events[i].data;
            switch (events[i].kind)
            {
                case bl_event_kind.BL_EVENT_PIECE:
                    MassOfPiece[data.piece.piece.chunk] = data.piece.mass;
                    break;
                case bl_event_kind.BL_EVENT_REMOVED:
                    MassOfPiece.Remove(data.removed.chunk);
                    break;
                case bl_event_kind.BL_EVENT_BODY_ACCELERATED:
                    BallSpeedGain -= data.body_accelerated.velocity_change.z;
                    break;
                case bl_event_kind.BL_EVENT_IMPACT:
                    ImpactImpulse += data.impact.impulse;
                    break;
            }
        }
    }

    public void Dispose() => bl_level_free(Level);
}

static unsafe class Host
{
    const int MostHits = 20;
    static readonly UIntPtr None = UIntPtr.Zero, One = (UIntPtr)1;

    static void Main(string[] arguments)
    {
        Expect(arguments.Length == 1, "one argument, the path of WALL.blastlab");
        Expect(bl_interface_version() == BL_INTERFACE_VERSION, "the library to fit Blastlab.cs");
        Console.WriteLine($"Blastlab {Text(bl_version())}");

        bl_asset* asset;
        bl_asset_info info;
        byte[] file = File.ReadAllBytes(arguments[0]);
        fixed (byte* bytes = file) Check(bl_asset_load(bytes, (UIntPtr)file.Length, &asset));
        Check(bl_asset_get_info(asset, &info));

        for (uint weapon = 0; weapon < info.weapon_count; weapon++) CountHits(asset, info, weapon);
        using (var world = new World(asset))
        {
            StrikeWithABall(world, asset);
            BlowUp(world, asset, info);
            SaveAndRestore(world, asset);
            PassBadInput(world);
        }
        bl_asset_free(asset);
    }

    /// Fires at one spot of the wall's front until a piece is loose.
    static void CountHits(bl_asset* asset, bl_asset_info info, uint weapon)
    {
        using (var world = new World(asset))
        {
            var spot = Vector(0.1, 0.55 * info.bounds_max.y, info.bounds_max.z);
            var ahead = Vector(0, 0, -1);
            int hits = 0;
            while (hits < MostHits && world.MassLoose() == 0)
            {
                Check(bl_level_fire(world.Level, world.Wall, weapon, spot, ahead, BL_WEAPONS_OWN_DISTANCE));
                world.ApplyEvents();
                hits++;
            }

            bl_weapon about;
            Check(bl_asset_get_weapon(asset, weapon, &about));
            string count = world.MassLoose() > 0 ? hits.ToString() : "never";
            Console.WriteLine($"Hits of {Text(about.name)}: {count}");
        }
    }

    /// Reports a step in which a chunk has stopped a ball of 1200 kg that flew at 45 m/s.
    static void StrikeWithABall(World world, bl_asset* asset)
    {
        const uint chunk = 0;
        bl_hull* hulls;
        UIntPtr hullCount;
        Check(bl_asset_get_hulls(asset, chunk, 1, &hulls, &hullCount));
        Expect(hullCount != None, "the chunk to have a hull");
        bl_corner corner = hulls[0].corners[0];

        var ball = new bl_body { id = 7, inverse_mass = 1.0 / 1200 };
        ball.inverse_inertia.x.x = ball.inverse_inertia.y.y = ball.inverse_inertia.z.z = 0.023;
        ball.before.center = ball.after.center = Vector(corner.x, corner.y, corner.z + 0.3);
        ball.before.velocity = Vector(0, 0, -45);
        var contact = new bl_contact
        {
            first = new bl_side { kind = (uint)bl_side_kind.BL_SIDE_BODY, body = ball.id },
            second = new bl_side { kind = (uint)bl_side_kind.BL_SIDE_CHUNK, @object = world.Wall, chunk = chunk },
            point = Vector(corner.x, corner.y, corner.z),
            normal = Vector(0, 0, -1),
        };
        Check(bl_level_advance(world.Level, 1.0 / 60, null, None, &ball, One, &contact, One));
        world.ApplyEvents();

        // It takes the ball's whole momentum to stop it. It gets speed back only if it broke through.
        Console.WriteLine($"The ball strikes with {world.ImpactImpulse:F0} N*s, and gets {world.BallSpeedGain:F0} m/s back");
        Expect(Math.Abs(world.ImpactImpulse - 1200 * 45) < 1, "the ball's momentum as the impulse");
        Expect((world.BallSpeedGain > 0) == (world.MassLoose() > 0), "speed back for a breach");
    }

    static void BlowUp(World world, bl_asset* asset, bl_asset_info info)
    {
        var spot = Vector(0, 1, info.bounds_max.z);
        uint rocket;
        fixed (byte* name = Encoding.UTF8.GetBytes("Rocket\0")) Check(bl_asset_find_weapon(asset, name, &rocket));
        for (int shot = 0; shot < 3; shot++)
        {
            Check(bl_level_fire(world.Level, world.Wall, rocket, spot, Vector(0, 0, -1), 10));
        }
        world.ApplyEvents();
    }

    static void SaveAndRestore(World original, bl_asset* asset)
    {
        byte* save;
        UIntPtr size;
        Check(bl_level_save(original.Level, original.Wall, &save, &size));
        Expect(original.MassLoose() > 0, "damage to save");
        using (var copy = new World(asset))
        {
            Check(bl_level_restore(copy.Level, copy.Wall, save, size - 1), bl_status.BL_UNREADABLE);
            Check(bl_level_restore(copy.Level, copy.Wall, save, size));
            copy.ApplyEvents();
            Expect(copy.MassOfPiece.ToHashSet().SetEquals(original.MassOfPiece), "the same bodies");
        }
        Console.WriteLine($"A save of {size} bytes gives the same bodies");
    }

    static void PassBadInput(World world)
    {
        var up = Vector(0, 1, 0);
        var nowhere = Vector(double.NaN, 0, 0);
        var ofNoKind = new bl_contact { first = new bl_side { kind = 99 }, normal = up };
        byte notAnAsset = 0;
        bl_asset* asset;

        Check(bl_asset_load(&notAnAsset, One, &asset), bl_status.BL_UNREADABLE);
        Check(bl_level_fire(null, world.Wall, 0, up, up, 1), bl_status.BL_BAD_POINTER);
        Check(bl_level_fire(world.Level, world.Wall, 0, nowhere, up, 1), bl_status.BL_BAD_VALUE);
        Check(bl_level_advance(world.Level, 0.01, null, None, null, None, &ofNoKind, One), bl_status.BL_BAD_VALUE);
        Check(bl_level_remove(world.Level, world.Wall));
        Check(bl_level_fire(world.Level, world.Wall, 0, up, up, 1), bl_status.BL_UNKNOWN_OBJECT);
        Console.WriteLine($"Refused: {Text(bl_last_error())}");
    }

    static bl_vec3 Vector(double x, double y, double z) => new bl_vec3 { x = x, y = y, z = z };

    static string Text(byte* utf8) => Marshal.PtrToStringUTF8((IntPtr)utf8);

    public static void Check(bl_status status, bl_status wanted = bl_status.BL_OK)
    {
        if (status != wanted) throw new Exception($"{status}, not {wanted}: {Text(bl_last_error())}");
    }

    static void Expect(bool holds, string what)
    {
        if (!holds) throw new Exception($"Expected {what}");
    }
}
