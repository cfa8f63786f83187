/* One job of each kind that the library does, for tests that run them all under hardship. */
#ifndef TESTS_GPU_JOBS_H
#define TESTS_GPU_JOBS_H

#include <metaballs/metaballs.h>

typedef struct job_run {
    mb_context *context;
    mb_scene *scene; /* made if NULL; the caller destroys it */
    const mb_ball *balls;
    size_t count;
    uint32_t side; /* pixels, or cells; the balls should lie from 0 to this on x and y */
    double digest; /* a sum over the result */
} job_run;

typedef struct test_job {
    const char *name;
    mb_status (*work)(job_run *run, mb_error *error);
    int passed_over; /* calls between two that are failed, in a job that repeats its steps */
} test_job;

enum { JOB_COUNT = 13 };
extern const test_job test_jobs[JOB_COUNT];

/* Starts from the balls, whatever the scene has been through. */
mb_status run_job(const test_job *job, job_run *run, mb_error *error);

#endif
