/* The platform for Windows. Every path goes through the wide functions, so that no code page
 * stands between a name and its file. */

#include "platform/platform.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <shellapi.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_PATH = 4096, LARGEST_TRANSFER = 1 << 30 };

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

typedef struct {
    wchar_t text[LONGEST_PATH];
} WidePath;

/* A path that is too long becomes the empty one, which names no file. */
static const wchar_t *widen(const char *path, WidePath *wide)
{
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, wide->text, LONGEST_PATH))
        wide->text[0] = L'\0';
    return wide->text;
}

static const char *latest_problem(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND: return "no such file or folder";
    case ERROR_ACCESS_DENIED: return "permission is denied";
    case ERROR_SHARING_VIOLATION: return "another program has it open";
    case ERROR_WRITE_PROTECT: return "the disk is read-only";
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return "the disk is full";
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA: return "the pipe is closed";
    case ERROR_FILENAME_EXCED_RANGE: return "the name is too long";
    default: return "the system reported an input or output error";
    }
}

static HANDLE open_file(const char *path, DWORD access, DWORD disposition, DWORD flags)
{
    WidePath wide;
    return CreateFileW(widen(path, &wide), access, SHARE_ALL, NULL, disposition, flags, NULL);
}

static uint64_t join_halves(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

/* Windows counts tenths of a microsecond from 1601. */
static uint64_t nanoseconds(FILETIME time)
{
    return (join_halves(time.dwHighDateTime, time.dwLowDateTime) - 116444736000000000U) * 100;
}

FileFacts platform_examine(const char *path)
{
    FileFacts facts = {FILE_MISSING, 0, 0, 0, 0};
    HANDLE file = open_file(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (file == INVALID_HANDLE_VALUE)
        return facts;
    BY_HANDLE_FILE_INFORMATION info;
    facts.kind = FILE_DEVICE;
    if (GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &info)) {
        facts.kind = info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_REGULAR;
        facts.size = join_halves(info.nFileSizeHigh, info.nFileSizeLow);
        facts.modified = nanoseconds(info.ftLastWriteTime);
        facts.volume = info.dwVolumeSerialNumber;
        facts.number = join_halves(info.nFileIndexHigh, info.nFileIndexLow);
    }
    CloseHandle(file);
    return facts;
}

static DWORD transfer_size(size_t remaining)
{
    return remaining < LARGEST_TRANSFER ? (DWORD)remaining : LARGEST_TRANSFER;
}

static const char *read_all(HANDLE file, char *bytes, size_t *size)
{
    size_t room = *size;
    DWORD count = 1;
    for (*size = 0; *size < room && count; *size += count) {
        if (!ReadFile(file, bytes + *size, transfer_size(room - *size), &count, NULL))
            return GetLastError() == ERROR_BROKEN_PIPE ? NULL : latest_problem();
    }
    return NULL;
}

const char *platform_read(const char *path, uint64_t offset, void *bytes, size_t *size)
{
    HANDLE file = open_file(path, GENERIC_READ, OPEN_EXISTING, 0);
    if (file == INVALID_HANDLE_VALUE)
        return latest_problem();
    LARGE_INTEGER distance = {.QuadPart = (LONGLONG)offset};
    bool is_placed = SetFilePointerEx(file, distance, NULL, FILE_BEGIN);
    const char *problem = is_placed ? read_all(file, bytes, size) : latest_problem();
    CloseHandle(file);
    return problem;
}

static HANDLE begin_listing(const char *folder, WIN32_FIND_DATAW *entry)
{
    WidePath pattern;
    size_t length = wcslen(widen(folder, &pattern));
    if (length == 0 || length + sizeof "/*" > LONGEST_PATH)
        return INVALID_HANDLE_VALUE;
    memcpy(pattern.text + length, L"/*", sizeof L"/*");
    return FindFirstFileW(pattern.text, entry);
}

bool platform_list(const char *folder, void (*visit)(void *user, const char *name), void *user)
{
    WIN32_FIND_DATAW entry;
    HANDLE listing = begin_listing(folder, &entry);
    if (listing == INVALID_HANDLE_VALUE)
        return false;
    do {
        char name[3 * MAX_PATH];
        if (WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, name, sizeof name, NULL, NULL) &&
            strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            visit(user, name);
    } while (FindNextFileW(listing, &entry));
    FindClose(listing);
    return true;
}

static const char *write_all(HANDLE file, const char *bytes, size_t size)
{
    DWORD count;
    for (size_t done = 0; done < size; done += count) {
        if (!WriteFile(file, bytes + done, transfer_size(size - done), &count, NULL))
            return latest_problem();
    }
    return NULL;
}

static const char *write_and_close(HANDLE file, const void *bytes, size_t size)
{
    const char *problem = write_all(file, bytes, size);
    return !CloseHandle(file) && !problem ? latest_problem() : problem;
}

const char *platform_create(const char *path, const void *bytes, size_t size)
{
    HANDLE file = open_file(path, GENERIC_WRITE, CREATE_NEW, FILE_ATTRIBUTE_NORMAL);
    if (file == INVALID_HANDLE_VALUE)
        return latest_problem();
    const char *problem = write_and_close(file, bytes, size);
    if (problem)
        platform_remove(path);
    return problem;
}

const char *platform_overwrite(const char *path, const void *bytes, size_t size)
{
    HANDLE file = open_file(path, GENERIC_WRITE, OPEN_EXISTING, 0);
    return file == INVALID_HANDLE_VALUE ? latest_problem() : write_and_close(file, bytes, size);
}

const char *platform_rename(const char *from, const char *to)
{
    WidePath wide_from, wide_to;
    bool is_moved =
        MoveFileExW(widen(from, &wide_from), widen(to, &wide_to), MOVEFILE_REPLACE_EXISTING);
    return is_moved ? NULL : latest_problem();
}

const char *platform_remove(const char *path)
{
    WidePath wide;
    return DeleteFileW(widen(path, &wide)) ? NULL : latest_problem();
}

void platform_make_folder(const char *path)
{
    WidePath wide;
    CreateDirectoryW(widen(path, &wide), NULL);
}

static char *narrow(const wchar_t *wide)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = calloc((size_t)size + 1, 1);
    if (text)
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

char *platform_follow_link(const char *path)
{
    WidePath wide;
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(widen(path, &wide), &entry);
    if (search == INVALID_HANDLE_VALUE)
        return NULL;
    FindClose(search);
    /* Files that a cloud service keeps are reparse points too, but not links. */
    if (!(entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) ||
        !IsReparseTagNameSurrogate(entry.dwReserved0))
        return NULL;
    HANDLE file = open_file(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (file == INVALID_HANDLE_VALUE)
        return NULL;
    DWORD length = GetFinalPathNameByHandleW(file, wide.text, LONGEST_PATH, 0);
    CloseHandle(file);
    return length && length < LONGEST_PATH ? narrow(wide.text) : NULL;
}

static HANDLE handle_of(Stream stream)
{
    return GetStdHandle(stream == STREAM_OUTPUT ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

/* A console shows bytes in its own code page, which belongs to the shell and is put back. */
const char *platform_print(Stream stream, const void *bytes, size_t size)
{
    DWORD mode;
    UINT page = size && GetConsoleMode(handle_of(stream), &mode) ? GetConsoleOutputCP() : 0;
    if (page)
        SetConsoleOutputCP(CP_UTF8);
    const char *problem = write_all(handle_of(stream), bytes, size);
    if (page)
        SetConsoleOutputCP(page);
    return problem;
}

const char *platform_read_input(void *bytes, size_t *size)
{
    return read_all(GetStdHandle(STD_INPUT_HANDLE), bytes, size);
}

bool platform_is_terminal(Stream stream)
{
    DWORD mode;
    return GetConsoleMode(handle_of(stream), &mode) &&
           SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

char **platform_start(int *count, char **arguments)
{
    int wide_count;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &wide_count);
    char **converted = wide ? calloc((size_t)wide_count + 1, sizeof *converted) : NULL;
    for (int i = 0; converted && i < wide_count; i++) {
        if ((converted[i] = narrow(wide[i])) == NULL)
            return arguments;
    }
    if (!converted)
        return arguments;
    *count = wide_count;
    return converted;
}

void *platform_allocate(size_t size)
{
    return malloc(size);
}

uint32_t platform_process_id(void)
{
    return GetCurrentProcessId();
}

uint64_t platform_now(void)
{
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return nanoseconds(now);
}

/* The one mutable global, for a console's handler is given no pointer. Only the command uses it. */
static volatile LONG interrupt_count;

static BOOL WINAPI note_interrupt(DWORD event)
{
    (void)event;
    InterlockedIncrement(&interrupt_count);
    return TRUE;
}

void platform_defer_interrupts(void)
{
    SetConsoleCtrlHandler(note_interrupt, TRUE);
}

void platform_allow_interrupts(void)
{
    SetConsoleCtrlHandler(note_interrupt, FALSE);
    if (platform_is_interrupted())
        ExitProcess(CONTROL_C_EXIT);
}

bool platform_is_interrupted(void)
{
    return interrupt_count != 0;
}

struct Monitor {
    SRWLOCK lock;
    CONDITION_VARIABLE condition;
    void (*work)(void *user, Monitor *monitor);
    void *user;
};

uint32_t platform_core_count(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}

static DWORD WINAPI run_thread(void *data)
{
    Monitor *monitor = data;
    monitor->work(monitor->user, monitor);
    return 0;
}

void platform_run_threads(uint32_t count, void (*work)(void *user, Monitor *monitor), void *user)
{
    Monitor monitor = {SRWLOCK_INIT, CONDITION_VARIABLE_INIT, work, user};
    HANDLE threads[MOST_THREADS];
    uint32_t started = 0;
    while (started + 1 < count && started < MOST_THREADS &&
           (threads[started] = CreateThread(NULL, THREAD_STACK_BYTES, run_thread, &monitor,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL)) != NULL)
        started++;
    run_thread(&monitor);
    while (started) {
        WaitForSingleObject(threads[--started], INFINITE);
        CloseHandle(threads[started]);
    }
}

void monitor_enter(Monitor *monitor)
{
    AcquireSRWLockExclusive(&monitor->lock);
}

void monitor_leave(Monitor *monitor)
{
    ReleaseSRWLockExclusive(&monitor->lock);
}

void monitor_wait(Monitor *monitor)
{
    SleepConditionVariableSRW(&monitor->condition, &monitor->lock, INFINITE, 0);
}

void monitor_wake_all(Monitor *monitor)
{
    WakeAllConditionVariable(&monitor->condition);
}

#endif
