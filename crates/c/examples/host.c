// A host with no physics, for an exported wall. It counts the hits that each weapon takes, strikes
// the wall with a ball, saves and restores it, and passes bad input.
//
//   cargo build --release -p blastlab-c
//   cc host.c -I ../include ../../../target/release/libblastlab_c.a -lm -o host
//   ./host wall.blastlab

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "blastlab.h"

#define MOST_HITS 20

#define EXPECT(condition) expect(condition, #condition)
#define CHECK(call) expect((call) == BL_OK, #call)

static void expect(int holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "Failed: %s\nThe last error was: %s\n", what, bl_last_error());
        exit(EXIT_FAILURE);
    }
}

// A level with one object. A game keeps a rigid body where this keeps only its mass.
typedef struct {
    bl_level *level;
    bl_object wall;
    bl_asset_info info;
    double *mass_of_piece; // Indexed by the piece's lowest chunk. It is 0 where there is no body.
    double impact_impulse;
    double ball_speed_gain;
} world;

static void apply_events(world *w) {
    const bl_event *events;
    size_t count;
    CHECK(bl_level_take_events(w->level, &events, &count));
    for (size_t i = 0; i < count; i++) {
        const bl_event_data *data = &events[i].data;
        switch (events[i].kind) {
        case BL_EVENT_PIECE:
            w->mass_of_piece[data->piece.piece.chunk] = data->piece.mass;
            break;
        case BL_EVENT_REMOVED:
            w->mass_of_piece[data->removed.chunk] = 0;
            break;
        case BL_EVENT_BODY_ACCELERATED:
            w->ball_speed_gain -= data->body_accelerated.velocity_change.z;
            break;
        case BL_EVENT_IMPACT:
            w->impact_impulse += data->impact.impulse;
            break;
        default:
            // The other events need physics, a renderer or sound.
            break;
        }
    }
}

static world make_world(const bl_asset *asset) {
    const bl_transform at_origin = {.rotation = {.w = 1}};
    world w = {0};
    CHECK(bl_asset_get_info(asset, &w.info));
    w.mass_of_piece = calloc(w.info.chunk_count, sizeof(double));
    EXPECT(w.mass_of_piece != NULL);
    CHECK(bl_level_new(&w.level));
    CHECK(bl_level_add(w.level, asset, &at_origin, &w.wall));
    apply_events(&w);
    return w;
}

static void free_world(world *w) {
    bl_level_free(w->level);
    free(w->mass_of_piece);
}

static double mass_loose(const world *w) {
    double share;
    CHECK(bl_level_mass_loose(w->level, w->wall, &share));
    return share;
}

// Fires at one spot of the wall's front until a piece is loose.
static void count_hits(const bl_asset *asset, uint32_t weapon) {
    world w = make_world(asset);
    const bl_vec3 spot = {0.1, 0.55 * w.info.bounds_max.y, w.info.bounds_max.z};
    const bl_vec3 ahead = {0, 0, -1};
    int hits = 0;
    while (hits < MOST_HITS && mass_loose(&w) == 0) {
        CHECK(bl_level_fire(w.level, w.wall, weapon, spot, ahead, BL_WEAPONS_OWN_DISTANCE));
        apply_events(&w);
        hits++;
    }

    bl_weapon about;
    CHECK(bl_asset_get_weapon(asset, weapon, &about));
    if (mass_loose(&w) > 0) {
        printf("Hits of %s: %d\n", about.name, hits);
    } else {
        printf("Hits of %s: never\n", about.name);
    }
    free_world(&w);
}

// Reports a step in which a chunk has stopped a ball of 1200 kg that flew at 45 m/s.
static void strike_with_a_ball(world *w, const bl_asset *asset) {
    const uint32_t chunk = 0;
    const bl_hull *hulls;
    size_t hull_count;
    CHECK(bl_asset_get_hulls(asset, chunk, 1, &hulls, &hull_count));
    EXPECT(hull_count > 0);
    const bl_corner corner = hulls[0].corners[0];
    const bl_vec3 point = {corner.x, corner.y, corner.z};
    const bl_vec3 center = {point.x, point.y, point.z + 0.3};

    const bl_body ball = {
        .id = 7,
        .inverse_mass = 1.0 / 1200,
        .inverse_inertia = {{0.023, 0, 0}, {0, 0.023, 0}, {0, 0, 0.023}},
        .before = {.center = center, .velocity = {0, 0, -45}},
        .after = {.center = center},
    };
    const bl_contact contact = {
        .first = {.kind = BL_SIDE_BODY, .body = ball.id},
        .second = {.kind = BL_SIDE_CHUNK, .object = w->wall, .chunk = chunk},
        .point = point,
        .normal = {0, 0, -1},
    };
    CHECK(bl_level_advance(w->level, 1.0 / 60, NULL, 0, &ball, 1, &contact, 1));
    apply_events(w);

    // It takes the ball's whole momentum to stop it. It gets speed back only if it broke through.
    printf("The ball strikes with %.0f N*s, and gets %.0f m/s back\n", w->impact_impulse,
           w->ball_speed_gain);
    EXPECT(fabs(w->impact_impulse - 1200 * 45) < 1);
    EXPECT((w->ball_speed_gain > 0) == (mass_loose(w) > 0));
}

static void blow_up(world *w, const bl_asset *asset) {
    const bl_vec3 spot = {0, 1, w->info.bounds_max.z};
    uint32_t rocket;
    CHECK(bl_asset_find_weapon(asset, "Rocket", &rocket));
    for (int shot = 0; shot < 3; shot++) {
        CHECK(bl_level_fire(w->level, w->wall, rocket, spot, (bl_vec3){0, 0, -1}, 10));
    }
    apply_events(w);
}

static void save_and_restore(const world *original, const bl_asset *asset) {
    const uint8_t *save;
    size_t size;
    CHECK(bl_level_save(original->level, original->wall, &save, &size));
    EXPECT(mass_loose(original) > 0);

    world copy = make_world(asset);
    EXPECT(bl_level_restore(copy.level, copy.wall, save, size - 1) == BL_UNREADABLE);
    CHECK(bl_level_restore(copy.level, copy.wall, save, size));
    apply_events(&copy);
    for (uint32_t chunk = 0; chunk < copy.info.chunk_count; chunk++) {
        EXPECT(copy.mass_of_piece[chunk] == original->mass_of_piece[chunk]);
    }
    printf("A save of %zu bytes gives the same bodies\n", size);
    free_world(&copy);
}

static void pass_bad_input(const world *w) {
    const bl_vec3 up = {0, 1, 0};
    const bl_vec3 nowhere = {NAN, 0, 0};
    const bl_contact of_no_kind = {.first = {.kind = 99}, .normal = up};
    bl_asset *asset;

    EXPECT(bl_asset_load((const uint8_t *)"not an asset", 12, &asset) == BL_UNREADABLE);
    EXPECT(bl_level_fire(NULL, w->wall, 0, up, up, 1) == BL_BAD_POINTER);
    EXPECT(bl_level_fire(w->level, w->wall, 0, nowhere, up, 1) == BL_BAD_VALUE);
    EXPECT(bl_level_advance(w->level, 0.01, NULL, 0, NULL, 0, &of_no_kind, 1) == BL_BAD_VALUE);
    CHECK(bl_level_remove(w->level, w->wall));
    EXPECT(bl_level_fire(w->level, w->wall, 0, up, up, 1) == BL_UNKNOWN_OBJECT);
    printf("Refused: %s\n", bl_last_error());
}

static bl_asset *load_asset(const char *path) {
    FILE *file = fopen(path, "rb");
    EXPECT(file != NULL && fseek(file, 0, SEEK_END) == 0 && ftell(file) > 0);
    const size_t size = (size_t)ftell(file);
    uint8_t *bytes = malloc(size);
    rewind(file);
    EXPECT(bytes != NULL && fread(bytes, 1, size, file) == size);
    fclose(file);

    bl_asset *asset;
    CHECK(bl_asset_load(bytes, size, &asset));
    free(bytes);
    return asset;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: host WALL.blastlab\n");
        return EXIT_FAILURE;
    }
    EXPECT(bl_interface_version() == BL_INTERFACE_VERSION);
    printf("Blastlab %s\n", bl_version());

    bl_asset *asset = load_asset(argv[1]);
    world w = make_world(asset);
    for (uint32_t weapon = 0; weapon < w.info.weapon_count; weapon++) {
        count_hits(asset, weapon);
    }
    strike_with_a_ball(&w, asset);
    blow_up(&w, asset);
    save_and_restore(&w, asset);
    pass_bad_input(&w);

    free_world(&w);
    bl_asset_free(asset);
    return EXIT_SUCCESS;
}
