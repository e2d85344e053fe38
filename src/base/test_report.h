/* How a failed check of <hlspv/test.h> reaches `hlspv test`. The shader prints one report, which is
 * text for the author with marks in it:
 *
 *     report = REPORT_MARK check "\n" { text | scalar }
 *     scalar = SCALAR_MARK ( "b" | "i" | "u" | "f" ) bytes ":" bits { " " bits "=" name } ";"
 *
 * A scalar travels as its bits, in hexadecimal, so that it can be shown exactly. The names are
 * those of its enum. */
#pragma once

#define REPORT_MARK "\x01"
#define SCALAR_MARK "\x02"

/* A test's entry point is named for its function, with any namespaces, and for the file that it is
 * written in: `lights::__test_falloff@lights.hlsli`. */
#define TEST_PREFIX "__test_"
#define TEST_FILE_MARK "@"
