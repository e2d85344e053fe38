/* platform.h for Windows. Every path goes through the wide (UTF-16) functions, so that the system's
 * code page cannot garble a name. */

#include "platform/platform.h"
#include "platform/system.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <shellapi.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_PLAIN_PATH = 247, LARGEST_TRANSFER = 1 << 30 };
enum { RENAME_ATTEMPTS = 50, WAIT_MILLISECONDS = 20 };

const char platform_absent[] = "no such file or folder";
const char platform_denied[] = "permission is denied";
const char platform_busy[] = "another program has it open";

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/* Converts a path to UTF-16. Windows takes a long path only if it is absolute and has the prefix
 * `\\?\`, or `\\?\UNC` in place of the first backslash of `\\server`. A path that does not fit the
 * buffer becomes the empty one, which names no file. */
const wchar_t *system_widen(const char *path, WidePath *wide)
{
    WidePath full;
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, wide->text, LONGEST_PATH))
        wide->text[0] = L'\0';
    DWORD length = GetFullPathNameW(wide->text, LONGEST_PATH, full.text, NULL);
    bool is_remote = length > 2 && full.text[0] == L'\\';
    const wchar_t *prefix = is_remote ? L"\\\\?\\UNC" : L"\\\\?\\";
    if (length > LONGEST_PLAIN_PATH && length + wcslen(prefix) < LONGEST_PATH &&
        !(is_remote && full.text[2] == L'?'))
        wcscat(wcscpy(wide->text, prefix), full.text + is_remote);
    return wide->text;
}

const char *system_problem(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND: return platform_absent;
    case ERROR_ACCESS_DENIED: return platform_denied;
    case ERROR_SHARING_VIOLATION: return platform_busy;
    case ERROR_WRITE_PROTECT: return "the disk is read-only";
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return "the disk is full";
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA: return "the pipe is closed";
    case ERROR_FILENAME_EXCED_RANGE: return "the name is too long";
    case ERROR_INVALID_NAME: return "a file cannot have that name";
    case ERROR_CANT_RESOLVE_FILENAME: return "its symbolic links go round in a loop";
    case ERROR_TOO_MANY_OPEN_FILES: return "too many files are open";
    case ERROR_NOT_ENOUGH_MEMORY: return "out of memory";
    case ERROR_BAD_EXE_FORMAT: return "it is not a program";
    default: return "the system refused";
    }
}

HANDLE system_open(const char *path, DWORD access, DWORD disposition, DWORD flags)
{
    WidePath wide;
    return CreateFileW(system_widen(path, &wide), access, SHARE_ALL, NULL, disposition, flags,
                       NULL);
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
    FileFacts facts = {.kind = FILE_MISSING};
    HANDLE file = system_open(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (file == INVALID_HANDLE_VALUE)
        return facts;
    BY_HANDLE_FILE_INFORMATION info;
    FILE_BASIC_INFO times;
    facts.kind = FILE_DEVICE;
    if (GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &info)) {
        facts.kind = info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_REGULAR;
        facts.size = join_halves(info.nFileSizeHigh, info.nFileSizeLow);
        facts.modified = nanoseconds(info.ftLastWriteTime);
        if (GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times) &&
            times.ChangeTime.QuadPart)
            facts.changed =
                nanoseconds((FILETIME){times.ChangeTime.LowPart, (DWORD)times.ChangeTime.HighPart});
        facts.volume = info.dwVolumeSerialNumber;
        facts.number = join_halves(info.nFileIndexHigh, info.nFileIndexLow);
        facts.name_count = info.nNumberOfLinks;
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
            return GetLastError() == ERROR_BROKEN_PIPE ? NULL : system_problem();
    }
    return NULL;
}

const char *platform_read(const char *path, uint64_t offset, void *bytes, size_t *size)
{
    HANDLE file = system_open(path, GENERIC_READ, OPEN_EXISTING, 0);
    if (file == INVALID_HANDLE_VALUE)
        return system_problem();
    LARGE_INTEGER distance = {.QuadPart = (LONGLONG)offset};
    bool is_at_offset = SetFilePointerEx(file, distance, NULL, FILE_BEGIN);
    const char *problem = is_at_offset ? read_all(file, bytes, size) : system_problem();
    CloseHandle(file);
    return problem;
}

static HANDLE begin_listing(const char *folder, WIN32_FIND_DATAW *entry)
{
    WidePath pattern;
    size_t length = wcslen(system_widen(folder, &pattern));
    if (length == 0 || length + sizeof "\\*" > LONGEST_PATH)
        return INVALID_HANDLE_VALUE;
    wcscat(pattern.text, pattern.text[length - 1] == L'\\' ? L"*" : L"\\*");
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
            return system_problem();
    }
    return NULL;
}

static const char *write_and_close(HANDLE file, const void *bytes, size_t size)
{
    const char *problem = write_all(file, bytes, size);
    return !CloseHandle(file) && !problem ? system_problem() : problem;
}

const char *platform_create(const char *path, const void *bytes, size_t size)
{
    HANDLE file = system_open(path, GENERIC_WRITE, CREATE_NEW, FILE_ATTRIBUTE_NORMAL);
    if (file == INVALID_HANDLE_VALUE)
        return system_problem();
    const char *problem = write_and_close(file, bytes, size);
    if (problem)
        platform_remove(path);
    return problem;
}

/* The model is not needed, since a new file inherits its permissions from its folder, as the old
 * one did. The lock is the handle itself, which is not shared for writing. */
const char *platform_create_temporary(const char *path, const void *bytes, size_t size,
                                      const FileFacts *model, FileLock *lock)
{
    (void)model;
    WidePath wide;
    HANDLE file =
        CreateFileW(system_widen(path, &wide), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE,
                    NULL, CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return system_problem();
    const char *problem = write_all(file, bytes, size);
    if (problem) {
        platform_remove(path);
        CloseHandle(file);
    }
    *lock = (FileLock)file;
    return problem;
}

void platform_unlock(FileLock lock)
{
    CloseHandle((HANDLE)lock);
}

const char *platform_rewrite(const char *path, const void *bytes, size_t size)
{
    HANDLE file = system_open(path, GENERIC_WRITE, OPEN_EXISTING, 0);
    if (file == INVALID_HANDLE_VALUE)
        return system_problem();
    LARGE_INTEGER start = {.QuadPart = 0}, end = {.QuadPart = (LONGLONG)size};
    if (SetFilePointerEx(file, end, NULL, FILE_BEGIN) && SetEndOfFile(file) &&
        SetFilePointerEx(file, start, NULL, FILE_BEGIN))
        return write_and_close(file, bytes, size);
    const char *problem = system_problem();
    CloseHandle(file);
    return problem;
}

const char *platform_write_device(const char *path, const void *bytes, size_t size)
{
    HANDLE file = system_open(path, GENERIC_WRITE, OPEN_EXISTING, 0);
    return file == INVALID_HANDLE_VALUE ? system_problem() : write_and_close(file, bytes, size);
}

/* A file cannot be replaced while it is open, as a virus scanner or a game may have it for a
 * moment. So the rename is retried for about a second. */
const char *platform_rename(const char *from, const char *to)
{
    WidePath wide_from, wide_to;
    system_widen(from, &wide_from);
    system_widen(to, &wide_to);
    for (int attempt = 1; !MoveFileExW(wide_from.text, wide_to.text, MOVEFILE_REPLACE_EXISTING);
         attempt++) {
        const char *problem = system_problem();
        if (attempt == RENAME_ATTEMPTS || (problem != platform_denied && problem != platform_busy))
            return problem;
        Sleep(WAIT_MILLISECONDS);
    }
    return NULL;
}

const char *platform_remove(const char *path)
{
    WidePath wide;
    return DeleteFileW(system_widen(path, &wide)) ? NULL : system_problem();
}

void platform_make_folder(const char *path)
{
    WidePath wide;
    CreateDirectoryW(system_widen(path, &wide), NULL);
}

char *system_narrow(const wchar_t *wide)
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
    HANDLE search = FindFirstFileW(system_widen(path, &wide), &entry);
    if (search == INVALID_HANDLE_VALUE)
        return NULL;
    FindClose(search);
    /* Files that a cloud service keeps are reparse points too, but not links. */
    if (!(entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) ||
        !IsReparseTagNameSurrogate(entry.dwReserved0))
        return NULL;
    HANDLE file = system_open(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (file == INVALID_HANDLE_VALUE)
        return NULL;
    DWORD length = GetFinalPathNameByHandleW(file, wide.text, LONGEST_PATH, 0);
    CloseHandle(file);
    return length && length < LONGEST_PATH ? system_narrow(wide.text) : NULL;
}

static HANDLE handle_of(Stream stream)
{
    return GetStdHandle(stream == STREAM_OUTPUT ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

/* A console decodes bytes in its own code page. That setting belongs to the shell, so it is UTF-8
 * only for the length of the write. */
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

size_t platform_await_input(void *bytes, size_t room)
{
    DWORD count = 0;
    return ReadFile(GetStdHandle(STD_INPUT_HANDLE), bytes, transfer_size(room), &count, NULL)
               ? count
               : 0;
}

bool platform_has_input(void)
{
    DWORD count = 0;
    return PeekNamedPipe(GetStdHandle(STD_INPUT_HANDLE), NULL, 0, NULL, &count, NULL) && count;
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
        if ((converted[i] = system_narrow(wide[i])) == NULL)
            return arguments;
    }
    if (!converted)
        return arguments;
    *count = wide_count;
    return converted;
}

FileFacts platform_examine_program(void)
{
    WidePath wide;
    char *path =
        GetModuleFileNameW(NULL, wide.text, LONGEST_PATH) ? system_narrow(wide.text) : NULL;
    FileFacts facts = platform_examine(path ? path : "");
    free(path);
    return facts;
}

char *platform_variable(const char *name)
{
    WidePath wide_name, value;
    MultiByteToWideChar(CP_UTF8, 0, name, -1, wide_name.text, LONGEST_PATH);
    DWORD length = GetEnvironmentVariableW(wide_name.text, value.text, LONGEST_PATH);
    return length && length < LONGEST_PATH ? system_narrow(value.text) : NULL;
}

void *platform_allocate(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

void platform_free(void *user, void *memory)
{
    (void)user;
    free(memory);
}

/* Quotes the argument so that CommandLineToArgvW reads it back, and adds a space. That takes at
 * most 2 * length + 3 bytes. */
static char *append_quoted(char *end, const char *argument)
{
    *end++ = '"';
    for (size_t backslashes = 0;; argument++) {
        size_t escapes = *argument == '"' ? backslashes + 1 : *argument ? 0 : backslashes;
        end = (char *)memset(end, '\\', escapes) + escapes;
        if (!*argument)
            break;
        backslashes = *argument == '\\' ? backslashes + 1 : 0;
        *end++ = *argument;
    }
    *end++ = '"';
    *end++ = ' ';
    return end;
}

wchar_t *system_command_line(char *const *arguments)
{
    size_t size = 1;
    for (size_t i = 0; arguments[i]; i++)
        size += 2 * strlen(arguments[i]) + 3;
    char *line = calloc(size, 1);
    wchar_t *wide = calloc(size, sizeof *wide);
    for (char *end = line; line && *arguments; arguments++)
        end = append_quoted(end, *arguments);
    if (!line || !wide || !MultiByteToWideChar(CP_UTF8, 0, line, -1, wide, (int)size)) {
        free(wide);
        wide = NULL;
    }
    free(line);
    return wide;
}

/* Windows cannot replace a process, so this one starts the other, waits, and exits with its status.
 */
const char *platform_exec(char **arguments, const char *variable)
{
    wchar_t *wide = system_command_line(arguments);
    STARTUPINFOW start = {.cb = sizeof start};
    PROCESS_INFORMATION child;
    DWORD status = 1;
    SetEnvironmentVariableA(variable, NULL);
    if (wide && CreateProcessW(NULL, wide, NULL, NULL, TRUE, 0, NULL, NULL, &start, &child)) {
        WaitForSingleObject(child.hProcess, INFINITE);
        GetExitCodeProcess(child.hProcess, &status);
        ExitProcess(status);
    }
    const char *problem = system_problem();
    free(wide);
    return problem;
}

uint64_t platform_now(void)
{
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return nanoseconds(now);
}

/* This has to be a global, since a console's handler is given no pointer. Only the command uses it.
 */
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
