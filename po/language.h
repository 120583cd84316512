/* po/language.h: the language of this program, and of the programs that it starts. */
#pragma once

/* Takes "system", or a locale's name such as "zh_CN", which need not have been generated. The
 * first call must come after setlocale() and before any thread is started; text that is looked up
 * after a later one is in the new language. */
void tri_language_use(const char *language);
