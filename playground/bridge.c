/* What the page needs of the library and cannot say in JavaScript. */
#include <hlspv/hlspv.h>

hlspv_job *playground_create_job(void);

static hlspv_answer find_nothing(void *user, hlspv_job *job, const hlspv_file_request *request)
{
    (void)user, (void)job, (void)request;
    return HLSPV_FILE_MISSING;
}

/* A page has no disk, so a file that was not added is missing. */
hlspv_job *playground_create_job(void)
{
    hlspv_job *job = hlspv_create(NULL);
    hlspv_set_reader(job, find_nothing, NULL);
    return job;
}
