#include "core/plugins/controllers.h"

#include "core/plugins/plugins.h"

#include <string.h>

#define CONTROLLERS "controllers"
#define UNITS_A_SECOND_2D 100.0f

// The keys come in pairs, and the second of each undoes the first.
enum pair { Q_E, W_S, A_D, LEFT_RIGHT, UP_DOWN };

struct controller {
    const struct wer_engine *engine;
    const struct wer_node *node;
    struct wer_transform now, before; // after this step's keys, and without them
    vec3s facing;                     // a unit vector, or 0
    float speed;
};

struct controllers {
    WER_LIST(struct controller *) list;
    int active;
};

struct wer_controller_opts wer_controller_defaults(void)
{
    return (struct wer_controller_opts){ .scale = { 1, 1, 1 }, .speed = 1 };
}

struct wer_controller_opts wer_controller_read(struct wer_fields settings, const struct wer_object *object)
{
    struct wer_controller_opts opts = wer_controller_defaults();
    wer_get_vector(settings, "offset", opts.offset, 3);
    wer_get_vector(settings, "scale", opts.scale, 3);
    wer_get_vector(settings, "rotation", opts.rotation, 3);
    opts.speed = wer_get_float(settings, "speed", opts.speed);
    if (cJSON_IsBool(wer_json_get(settings.json, "facing")) ||
        !wer_get_vector(settings, "facing", opts.facing, 3))
        opts.facing[2] = wer_get_bool(settings, "facing", strcmp(object->kind, "camera") == 0) ? -1 : 0;
    return opts;
}

static bool has_facing(const struct controller *controller)
{
    return glms_vec3_norm2(controller->facing) > 0;
}

// An object with a facing turns about its own axes, and any other about its parent's.
static versors whole_rotation(const struct controller *controller, versors added)
{
    versors own = wer_quaternion_of(controller->node->pose.angles);
    return has_facing(controller) ? glms_quat_mul(own, added) : glms_quat_mul(added, own);
}

static mat4s steer(const void *state, const struct wer_node *node, mat4s local)
{
    const struct controller *controller = state;
    const struct wer_transform *from = &controller->before, *to = &controller->now;
    float t = wer_engine_moment(controller->engine).fraction;
    (void)local;
    return wer_transform_matrix((struct wer_transform){
        whole_rotation(controller, wer_turn_towards(from->rotation, to->rotation, t)),
        glms_vec3_add(node->pose.origin, glms_vec3_lerp(from->position, to->position, t)),
        glms_vec3_mul(node->pose.scale, glms_vec3_lerp(from->scale, to->scale, t)),
    });
}

static struct controller *controller_for(struct wer_engine *engine, struct controllers *self,
                                         const struct wer_node *node)
{
    for (int i = 0; i < self->list.count; i++)
        if (self->list.items[i]->node == node)
            return self->list.items[i];
    struct controller *controller = WER_NEW(&engine->arena, struct controller, 1);
    return controller && WER_APPEND(&engine->arena, &self->list, controller) ? controller : NULL;
}

bool wer_bind_controller(struct wer_engine *engine, int entity, const struct wer_controller_opts *opts,
                         struct wer_error *err)
{
    struct controllers *self = wer_engine_require(engine, CONTROLLERS, err);
    struct wer_node *node = wer_node_of(engine, entity);
    if (!self || !(node || wer_fail(err, WER_E_USAGE, "there is no such object for a controller")))
        return false;
    struct controller *controller = controller_for(engine, self, node);
    if (!controller)
        return wer_fail_memory(err);
    struct wer_transform start = { wer_quaternion_of(glms_vec3_scale(wer_vec3(opts->rotation), glm_rad(1))),
                                   wer_vec3(opts->offset), wer_vec3(opts->scale) };
    *controller =
        (struct controller){ engine,     node, start, start, glms_vec3_normalize(wer_vec3(opts->facing)),
                             opts->speed };
    node->movers[WER_MOVER_CONTROLLER] = (struct wer_mover){ steer, controller };
    return true;
}

// `amount` is above 0 for the first key of the pair.
static void press_with_facing(struct controller *controller, enum pair pair, float amount, float unit)
{
    struct wer_transform *now = &controller->now;
    vec3s ahead = controller->facing, right = glms_vec3_cross(ahead, GLMS_YUP);
    right = glms_vec3_norm2(right) > 1e-8f ? right : GLMS_XUP;
    if (pair == W_S) {
        now->position = glms_vec3_muladds(glms_quat_rotatev(whole_rotation(controller, now->rotation), ahead),
                                          amount * unit, now->position);
        return;
    }
    vec3s axis = pair == A_D          ? glms_vec3_cross(right, ahead)
                 : pair == LEFT_RIGHT ? glms_vec3_negate(ahead)
                                      : right;
    now->rotation = glms_quat_normalize(glms_quat_mul(now->rotation, glms_quatv(amount * GLM_PI_2f, axis)));
}

static void press_without_facing(struct wer_transform *now, enum pair pair, float amount, float unit)
{
    if (pair == A_D)
        now->rotation =
            glms_quat_normalize(glms_quat_mul(glms_quatv(amount * GLM_PI_2f, GLMS_YUP), now->rotation));
    else if (pair == UP_DOWN)
        now->position.y += amount * unit;
    else
        now->position.raw[pair == W_S ? 2 : 0] -= amount * unit;
}

bool wer_press_key(struct wer_engine *engine, struct wer_key_event event, struct wer_error *err)
{
    struct controllers *self = wer_engine_require(engine, CONTROLLERS, err);
    if (!self)
        return false;
    if ((unsigned)event.key >= WER_KEYS || !(event.seconds >= 0) || isinf(event.seconds))
        return wer_fail(err, WER_E_USAGE,
                        "a key event needs one of the keys, and a time that is not below 0");
    int chosen = (int)event.key - WER_KEY_1;
    if (chosen >= 0 && chosen < self->list.count)
        self->active = chosen;
    if (chosen >= 0 || self->list.count == 0)
        return true;
    struct controller *controller = self->list.items[self->active];
    enum pair pair = event.key / 2;
    float amount = controller->speed * event.seconds * (event.key % 2 ? -1.0f : 1.0f),
          unit = engine->config.scene->width ? UNITS_A_SECOND_2D : 1;
    if (pair == Q_E)
        controller->now.scale = glms_vec3_scale(controller->now.scale, exp2f(-amount));
    else if (has_facing(controller))
        press_with_facing(controller, pair, amount, unit);
    else
        press_without_facing(&controller->now, pair, amount, unit);
    return true;
}

static bool begin_step(struct wer_engine *engine, void *state, struct wer_error *err)
{
    const struct controllers *self = state;
    (void)engine, (void)err;
    for (int i = 0; i < self->list.count; i++)
        self->list.items[i]->before = self->list.items[i]->now;
    return true;
}

static bool adopt(struct wer_engine *engine, void *state, int entity, struct wer_node *node,
                  struct wer_error *err)
{
    struct wer_fields settings =
        wer_fields_of(node->object->fields, wer_json_get(node->object->fields.json, "controller"));
    (void)state;
    if (!cJSON_IsObject(settings.json) && !cJSON_IsTrue(settings.json))
        return true;
    struct wer_controller_opts opts = wer_controller_read(settings, node->object);
    return wer_bind_controller(engine, entity, &opts, err);
}

bool wer_controllers_plugin(struct wer_engine *engine, struct wer_error *err)
{
    struct controllers *self = wer_engine_provide(engine, CONTROLLERS, sizeof(*self), err);
    return self && wer_adopt_objects(engine, NULL, adopt, NULL, err) &&
           wer_engine_add_system(engine, WER_STAGE_STEP, begin_step, self, err);
}
