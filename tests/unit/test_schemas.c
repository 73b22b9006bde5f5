#include "files/files.h"
#include "store/connection.h"
#include "unit/testing.h"

#include <stdlib.h>

static const embedded_file first_migrations[] = {{"1", "CREATE TABLE a (x)"}, {0}};
static const embedded_file later_migrations[] = {
    {"1", "CREATE TABLE a (x)"}, {"2", "CREATE TABLE b (x)"}, {0}};
static const schema first = {"test.db", NULL, 7, "", first_migrations};
static const schema later = {"test.db", NULL, 7, "", later_migrations};

static sward_status try_opening(const char *folder, const schema *schema, bool writer, sward_error *error)
{
    database *opened = NULL;
    const sward_status status = database_open(folder, schema, writer, &opened, error);
    database_close(opened);
    return status;
}

TEST(a_reader_takes_only_its_own_schema_and_a_writer_migrates_an_older_one)
{
    char folder[] = "/tmp/sward-schemas-XXXXXX";
    sward_error error;
    assert_non_null(mkdtemp(folder));
    must(try_opening(folder, &first, true, &error), &error);
    must(try_opening(folder, &first, false, &error), &error);
    assert_int_equal(try_opening(folder, &later, false, &error), SWARD_UNSUPPORTED);
    assert_non_null(strstr(error.message, "older version"));

    must(try_opening(folder, &later, true, &error), &error);
    must(try_opening(folder, &later, false, &error), &error);
    assert_int_equal(try_opening(folder, &first, false, &error), SWARD_UNSUPPORTED);
    assert_non_null(strstr(error.message, "newer version"));
    must(folder_remove(folder, &error), &error);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reader_takes_only_its_own_schema_and_a_writer_migrates_an_older_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
