/* Raising faults. */
#include "runner/machine/machine.h"

#include <stdarg.h>
#include <stdio.h>

void fault_raise(FaultRecord *record, hlspv_fault_kind kind, const hlspv_run_site *site,
                 const hlspv_run_site *other, const char *format, ...)
{
    if (record->is_raised)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(record->message, sizeof record->message, format, arguments);
    va_end(arguments);
    record->is_raised = true;
    record->fault = (hlspv_fault){kind, record->message, site ? &record->site : NULL,
                                  other ? &record->other : NULL};
    if (site)
        record->site = *site;
    if (other)
        record->other = *other;
}

const hlspv_fault *fault_of(const FaultRecord *record)
{
    return record->is_raised ? &record->fault : NULL;
}

hlspv_run_site wave_site(const Wave *wave, uint32_t lane)
{
    SourcePlace place = wave->step ? wave->step->place : (SourcePlace){0};
    const uint32_t *thread = wave->threads[lane % MOST_LANES];
    return (hlspv_run_site){place.file,
                            place.line,
                            place.column,
                            {thread[0], thread[1], thread[2]},
                            wave->machine->program->module.model == SpvExecutionModelVertex};
}

bool wave_fault(Wave *wave, uint32_t lane, hlspv_fault_kind kind, const char *format, ...)
{
    if (machine_allows(wave->machine, kind))
        return false;
    char message[FAULT_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    hlspv_run_site site = wave_site(wave, lane);
    fault_raise(wave->machine->record, kind, &site, NULL, "%s", message);
    wave->status = WAVE_FAULTED;
    return true;
}
