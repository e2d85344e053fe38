/* Makes a job whose reader is in JavaScript, which has no function pointers of its own. */

#include "host.h"

hlspv_job *binding_create_job(bool has_reader);

static hlspv_answer ask_host(void *user, hlspv_job *job, const hlspv_file_request *request)
{
    (void)user;
    return host_find_file(job, request);
}

hlspv_job *binding_create_job(bool has_reader)
{
    hlspv_job *job = hlspv_create(NULL);
    if (has_reader)
        hlspv_set_reader(job, ask_host, NULL);
    return job;
}
