uniform mat4 g_ModelMatrix;
uniform mat4 g_ViewProjectionMatrix;

attribute vec3 a_Position;

varying vec3 v_WorldPos;
varying vec2 v_Tile;

void main()
{
    vec4 world = mul(vec4(a_Position, 1.0), g_ModelMatrix);
    gl_Position = mul(world, g_ViewProjectionMatrix);
    v_WorldPos = world.xyz;
    v_Tile = a_Position.xz / 0.9;
}
