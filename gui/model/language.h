/* gui/model/language.h: the language of the window, and of the programs that it starts. */
#pragma once

/* Takes "system", or a locale's name such as "zh_CN". The first call must come before any thread
 * is started; text that is looked up after a later one is in the new language. */
void tri_language_use(const char *language);
