#include "apps/viewer/overlay.h"

#include "base/embedded.h"

#include <epoxy/gl.h>
#include <math.h>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_easy_font.h>
#pragma GCC diagnostic pop

extern const embedded_file overlay_files[];

#define BODY_SIDES 32
#define BODY_RINGS 17

/* The font makes up to this many bytes of quads for a letter. */
#define BYTES_PER_LETTER 1024

/* As the font writes them. */
typedef struct vertex {
    float position[3];
    uint8_t colour[4];
} vertex;

static void attach(GLuint program, GLenum stage, const char *file)
{
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &(const char *){embedded_text(overlay_files, file)}, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

void overlay_init(overlay *overlay)
{
    *overlay = (struct overlay){.program = glCreateProgram()};
    attach(overlay->program, GL_VERTEX_SHADER, "overlay.vert.glsl");
    attach(overlay->program, GL_FRAGMENT_SHADER, "overlay.frag.glsl");
    glLinkProgram(overlay->program);
    glGenVertexArrays(1, &overlay->vertex_array);
    glGenBuffers(1, &overlay->vertex_buffer);
    glBindVertexArray(overlay->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, overlay->vertex_buffer);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes a place in a buffer as a pointer. */
    const void *colour_offset = (const void *)offsetof(vertex, colour);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(vertex), NULL);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(vertex), colour_offset);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
}

void overlay_free(overlay *overlay)
{
    buffer_free(&overlay->vertices);
    buffer_free(&overlay->quads);
}

void overlay_begin(overlay *overlay, const sward_renderer *renderer, const sward_frame *frame)
{
    sward_renderer_get_camera(renderer, overlay->to_clip);
    memcpy(overlay->eye, frame->eye, sizeof overlay->eye);
    overlay->width = frame->width;
    overlay->height = frame->height;
    glViewport(0, 0, frame->width, frame->height);
    glUseProgram(overlay->program);
    glBindVertexArray(overlay->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, overlay->vertex_buffer);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
}

static void flush(overlay *overlay, GLenum primitive, const float to_clip[16], bool can_be_hidden)
{
    buffer *vertices = &overlay->vertices;
    glDepthFunc(can_be_hidden ? GL_LEQUAL : GL_ALWAYS);
    glUniformMatrix4fv(glGetUniformLocation(overlay->program, "to_clip"), 1, GL_FALSE, to_clip);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)vertices->size, vertices->data, GL_STREAM_DRAW);
    glDrawArrays(primitive, 0, (GLsizei)(vertices->size / sizeof(vertex)));
    buffer_clear(vertices);
}

static void put_quad(overlay *overlay, const vertex corners[4])
{
    put_bytes(&overlay->vertices, corners, 3 * sizeof *corners);
    put_bytes(&overlay->vertices, (vertex[]){corners[0], corners[2], corners[3]}, 3 * sizeof *corners);
}

static vertex vertex_at(const overlay *overlay, double x, double y, double z)
{
    return (vertex){
        {(float)(x - overlay->eye[0]), (float)(y - overlay->eye[1]), (float)(z - overlay->eye[2])},
        {255, 255, 255, 255}};
}

/* The middle ring is there twice, at both ends of the shaft. */
static vertex body_vertex(const overlay *overlay, const sward_stomp_source *body, const uint8_t colour[3],
                          int ring, int side)
{
    const bool is_upper = ring > BODY_RINGS / 2;
    const double pitch = M_PI * ((ring - is_upper) / (BODY_RINGS - 1.0) - 0.5),
                 turn = 2 * M_PI * side / BODY_SIDES;
    const double normal[3] = {cos(pitch) * cos(turn), sin(pitch), cos(pitch) * sin(turn)};
    const double radius_m = body->collider.size[0] / 2, shaft_m = body->collider.size[1] / 2 - radius_m;
    const double *feet = body->position;
    vertex made =
        vertex_at(overlay, feet[0] + radius_m * normal[0],
                  feet[1] + body->collider.centre[1] + (is_upper ? shaft_m : -shaft_m) + radius_m * normal[1],
                  feet[2] + radius_m * normal[2]);
    const double light = (is_upper ? 0.72 : 0.5) + 0.16 * normal[0] + 0.18 * normal[1] + 0.11 * normal[2];
    for (int i = 0; i < 3; i++)
        made.colour[i] = (uint8_t)(colour[i] * light);
    return made;
}

void overlay_body(overlay *overlay, const sward_stomp_source *body, const uint8_t colour[3])
{
    for (int ring = 0; ring < BODY_RINGS; ring++) {
        for (int side = 0; side < BODY_SIDES; side++) {
            vertex corners[4];
            for (int i = 0; i < 4; i++)
                corners[i] = body_vertex(overlay, body, colour, ring + i / 2, side + (i == 1 || i == 2));
            put_quad(overlay, corners);
        }
    }
    flush(overlay, GL_TRIANGLES, overlay->to_clip, true);
}

void overlay_outline(overlay *overlay, const sward_stomp_source *source)
{
    double lines[SWARD_STOMP_OUTLINE_LINES][2][3];
    if (!sward_stomp_outline(source, lines))
        return;
    for (int i = 0; i < 2 * SWARD_STOMP_OUTLINE_LINES; i++) {
        const double *point = lines[i / 2][i % 2];
        const vertex end = vertex_at(overlay, point[0], point[1], point[2]);
        put_bytes(&overlay->vertices, &end, sizeof end);
    }
    flush(overlay, GL_LINES, overlay->to_clip, false);
}

void overlay_text(overlay *overlay, char *text, bool at_top)
{
    const size_t room = (strlen(text) + 1) * BYTES_PER_LETTER;
    buffer_clear(&overlay->quads);
    vertex *corners = (void *)buffer_extend(&overlay->quads, room);
    if (!corners)
        return;
    const float scale = fmaxf(1, floorf((float)overlay->height / 500)), margin = 6;
    const float width = (float)overlay->width / scale, height = (float)overlay->height / scale;
    const float right = (float)stb_easy_font_width(text) + 3 * margin;
    const float tall = (float)stb_easy_font_height(text) + 2 * margin - 4;
    const float top = at_top ? margin : floorf(height - margin - tall);
    put_quad(overlay, (vertex[]){{{margin, top}, {8, 14, 10, 150}},
                                 {{right, top}, {8, 14, 10, 150}},
                                 {{right, top + tall}, {8, 14, 10, 150}},
                                 {{margin, top + tall}, {8, 14, 10, 150}}});
    const int count = stb_easy_font_print(2 * margin, top + margin, text, NULL, corners, (int)room);
    for (int i = 0; i < count; i++)
        put_quad(overlay, corners + 4 * i);
    flush(overlay, GL_TRIANGLES,
          (float[16]){[0] = 2 / width, [5] = -2 / height, [12] = -1, [13] = 1, [15] = 1}, false);
}
