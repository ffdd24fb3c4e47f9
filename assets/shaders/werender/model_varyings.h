// What the model shaders' vertex stage hands to their fragment stages.
varying vec3 v_WorldPos;
varying vec3 v_Normal;
varying vec3 v_Tangent;
varying vec3 v_Bitangent;
varying vec2 v_TexCoord;
varying vec2 v_LightmapCoord;
varying vec3 v_ScreenCoord;
varying vec4 v_Color;
