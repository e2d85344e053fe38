/* process.h for Windows. A program runs in a job object, which counts the CPU time of all that it
 * starts, and kills them all when it is closed. */

#include "platform/process.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "platform/system.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { NAP_MILLISECONDS = 20, TICK_NANOSECONDS = 100 };

/* The status of a process that an exception ended has these bits, as 0xC0000005 does. */
#define EXCEPTION_BITS 0xC0000000U

uint64_t platform_thread_time(void)
{
    FILETIME made, ended, kernel = {0}, user = {0};
    GetThreadTimes(GetCurrentThread(), &made, &ended, &kernel, &user);
    uint64_t high = (uint64_t)kernel.dwHighDateTime + user.dwHighDateTime;
    return ((high << 32) + kernel.dwLowDateTime + user.dwLowDateTime) * TICK_NANOSECONDS;
}

/* CreateProcess would hand such a file to cmd.exe, which reads arguments as commands. */
static bool is_batch_file(const char *path)
{
    size_t length = strlen(path);
    while (length && strchr(". ", path[length - 1]))
        length--;
    const char *ending = path + (length < 4 ? 0 : length - 4);
    return _strnicmp(ending, ".bat", 4) == 0 || _strnicmp(ending, ".cmd", 4) == 0;
}

static HANDLE open_inherited(const char *path, DWORD access, DWORD disposition)
{
    WidePath wide;
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    return CreateFileW(system_widen(path, &wide), access,
                       FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, &inherited,
                       disposition, 0, NULL);
}

/* Starts the program suspended. It inherits its input and its log alone, and not the logs that
 * other threads have open. */
static const char *spawn(char *const *arguments, HANDLE streams[2], PROCESS_INFORMATION *child)
{
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    STARTUPINFOEXW start = {.StartupInfo = {.cb = sizeof start,
                                            .dwFlags = STARTF_USESTDHANDLES,
                                            .hStdInput = streams[0],
                                            .hStdOutput = streams[1],
                                            .hStdError = streams[1]},
                            .lpAttributeList = malloc(size)};
    wchar_t *line = system_command_line(arguments);
    bool has_list = start.lpAttributeList &&
                    InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size);
    bool is_started =
        line && has_list &&
        UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  streams, 2 * sizeof *streams, NULL, NULL) &&
        CreateProcessW(NULL, line, NULL, NULL, TRUE,
                       CREATE_SUSPENDED | EXTENDED_STARTUPINFO_PRESENT, NULL, NULL,
                       &start.StartupInfo, child);
    const char *problem = is_started ? NULL : system_problem();
    if (has_list)
        DeleteProcThreadAttributeList(start.lpAttributeList);
    free(start.lpAttributeList);
    free(line);
    return problem;
}

/* A crash in this job shows no dialog, which nobody would be there to close. */
static HANDLE make_job(void)
{
    HANDLE job = CreateJobObjectW(NULL, NULL);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return job;
}

static ProcessResult await(const PROCESS_INFORMATION *child, uint32_t seconds)
{
    ProcessResult result = {PROCESS_EXITED, 0, 0};
    HANDLE job = make_job();
    AssignProcessToJobObject(job, child->hProcess);
    ResumeThread(child->hThread);
    ULONGLONG deadline = GetTickCount64() + seconds * 1000ULL;
    while (WaitForSingleObject(child->hProcess, NAP_MILLISECONDS) == WAIT_TIMEOUT) {
        if (GetTickCount64() >= deadline || platform_is_interrupted()) {
            result.ending = PROCESS_TIMED_OUT;
            TerminateJobObject(job, 1);
            TerminateProcess(child->hProcess, 1);
        }
    }
    DWORD status = 1;
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION used = {0};
    GetExitCodeProcess(child->hProcess, &status);
    QueryInformationJobObject(job, JobObjectBasicAccountingInformation, &used, sizeof used, NULL);
    CloseHandle(job);
    if (platform_is_interrupted())
        result.ending = PROCESS_INTERRUPTED;
    else if ((status & EXCEPTION_BITS) == EXCEPTION_BITS)
        result.ending = PROCESS_CRASHED;
    result.code = status;
    result.cpu_time =
        (uint64_t)(used.TotalUserTime.QuadPart + used.TotalKernelTime.QuadPart) * TICK_NANOSECONDS;
    return result;
}

const char *platform_run(char *const *arguments, const char *log, uint32_t seconds,
                         ProcessResult *result)
{
    if (is_batch_file(arguments[0]))
        return "it is a batch file, which only a shell can run";
    HANDLE streams[2] = {open_inherited("NUL", GENERIC_READ, OPEN_EXISTING), NULL};
    streams[1] = open_inherited(log, GENERIC_WRITE, CREATE_NEW);
    PROCESS_INFORMATION child = {0};
    const char *problem =
        streams[1] == INVALID_HANDLE_VALUE ? system_problem() : spawn(arguments, streams, &child);
    CloseHandle(streams[0]);
    CloseHandle(streams[1]);
    if (problem)
        return problem;
    *result = await(&child, seconds);
    CloseHandle(child.hThread);
    CloseHandle(child.hProcess);
    return NULL;
}

const char *platform_make_scratch_folder(char **path)
{
    enum { LONGEST_NAME = 40, UTF8_SIZE = 3 * LONGEST_PATH };
    WidePath wide;
    DWORD length = GetTempPathW(LONGEST_PATH - LONGEST_NAME, wide.text);
    *path = calloc(UTF8_SIZE, 1);
    if (!*path || !length || length >= LONGEST_PATH - LONGEST_NAME)
        return "there is no folder for temporary files";
    for (unsigned attempt = 0;; attempt++) {
        swprintf(wide.text + length, LONGEST_NAME, L"hlspv-%lu-%u", GetCurrentThreadId(), attempt);
        WideCharToMultiByte(CP_UTF8, 0, wide.text, -1, *path, UTF8_SIZE, NULL, NULL);
        if (CreateDirectoryW(wide.text, NULL))
            return NULL;
        if (GetLastError() != ERROR_ALREADY_EXISTS)
            return system_problem();
    }
}

void platform_remove_folder(const char *path)
{
    WidePath wide;
    RemoveDirectoryW(system_widen(path, &wide));
}

#endif
