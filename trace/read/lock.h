/* trace/read/lock.h: hold a GMutex to the end of a scope. */
#pragma once

#include <glib.h>

#define TRI_HOLD(mutex) [[maybe_unused]] g_autoptr(GMutexLocker) locker = g_mutex_locker_new(mutex)
