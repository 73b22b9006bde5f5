#include "base/exact.h"
#include "base/number.h"
#include "document/json.h"
#include "link/address.h"
#include "unit/testing.h"

TEST(a_name_is_any_printable_text_that_cannot_be_a_path)
{
    static const char *const good[] = {"a", "Wiese am Fluß", "草原", "<img src=x onerror=alert(1)>",
                                       "50% + ?#&"};
    static const char *const bad[] = {"",   "..",   ".git", "a/b",      "a\\b",         " a",
                                      "a ", "a\nb", "\xff", "\xc0\xaf", "\xed\xa0\x80", "\xc2\x9b"};
    for (size_t i = 0; i < COUNT_OF(good); i++)
        assert_int_equal(name_check(good[i], "level", NULL), SWARD_OK);
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_int_equal(name_check(bad[i], "level", NULL), SWARD_INVALID);
}

TEST(an_error_stays_one_line_of_utf8_when_it_is_cut)
{
    char text[2000] = "\n";
    for (size_t at = 1; at + 4 < sizeof text; at += 3)
        memcpy(text + at, "草", 4);
    sward_error error;
    error_set(&error, SWARD_INVALID, "%s", text);
    json_t *json = json_string(error.message);
    assert_non_null(json);
    assert_int_equal(error.message[0], '?');
    json_decref(json);
}

TEST(numbers_are_read_as_people_type_them_and_never_misread)
{
    double numbers[2];
    assert_int_equal(numbers_parse(" -.5 , +1e2", "it", 2, numbers, NULL), SWARD_OK);
    assert_true(numbers[0] == -0.5 && numbers[1] == 100);
    static const char *const bad[] = {"",      "1",     "1,",      "1,2,3", "1;2",     "1 2",
                                      "0x1,2", "nan,1", "1e999,1", "1m,2",  "1.2.3,4", "--1,2"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_int_equal(numbers_parse(bad[i], "it", 2, numbers, NULL), SWARD_INVALID);
}

TEST(json_numbers_are_short_and_exact)
{
    json_t *value = json_pack("[ffffs]", 0.1, -0.55, 0.1 + 0.2, 1e-7, "a \"0.10000000000000001\"");
    char *text = json_text(value, JSON_COMPACT);
    assert_string_equal(text, "[0.1,-0.55,0.30000000000000004,1e-7,\"a \\\"0.10000000000000001\\\"\"]");
    free(text);
    json_decref(value);
}

TEST(sines_are_close_everywhere_and_exact_at_right_angles)
{
    for (int step = -2000; step <= 2000; step++)
        assert_near(exact_sin_degrees(step * 0.37), sin(step * 0.37 * M_PI / 180), 1e-13);
    for (int quarter = -8; quarter <= 8; quarter++)
        assert_true(exact_cos_degrees(90 * quarter) == round(cos(quarter * M_PI / 2)));
}

TEST(a_server_is_a_url_or_a_host_and_a_level_is_escaped_in_its_route)
{
    static const char *const cases[][2] = {
        {"http://127.0.0.1:7000/", "127.0.0.1:7000"},
        {"localhost", "localhost:7420"},
        {"http://[::1]", "[::1]:80"},
        {"wss://grass.test", "grass.test:443"},
    };
    static const char *const bad[] = {"",           "ftp://a",    "http://a:0",  "http://a:99999",
                                      "http://a/b", "http://u@a", "http://[::1", "a b"};
    address address;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(address_parse(cases[i][0], &address, NULL), SWARD_OK);
        assert_string_equal(address.authority, cases[i][1]);
    }
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_int_equal(address_parse(bad[i], &address, NULL), SWARD_INVALID);

    route_path path;
    assert_int_equal(level_route("a b?é", "/live", &path, NULL), SWARD_OK);
    assert_string_equal(path.text, "/v1/levels/a%20b%3F%C3%A9/live");
    assert_int_equal(token_check("x\r\nHost: elsewhere", NULL), SWARD_INVALID);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_is_any_printable_text_that_cannot_be_a_path),
        cmocka_unit_test(an_error_stays_one_line_of_utf8_when_it_is_cut),
        cmocka_unit_test(numbers_are_read_as_people_type_them_and_never_misread),
        cmocka_unit_test(json_numbers_are_short_and_exact),
        cmocka_unit_test(sines_are_close_everywhere_and_exact_at_right_angles),
        cmocka_unit_test(a_server_is_a_url_or_a_host_and_a_level_is_escaped_in_its_route),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
