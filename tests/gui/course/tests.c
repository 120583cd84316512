#include "tests/gui/driver.h"

void add_course_tests(void)
{
}
