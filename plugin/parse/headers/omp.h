// Stands in where no omp.h is installed. Host code only has to parse.
#pragma once

typedef struct {
  void *state;
} omp_lock_t;

extern "C" {
void omp_destroy_lock(omp_lock_t *);
void omp_init_lock(omp_lock_t *);
void omp_set_lock(omp_lock_t *);
void omp_unset_lock(omp_lock_t *);
int omp_get_max_threads();
int omp_get_num_procs();
int omp_get_num_threads();
int omp_get_thread_num();
int omp_in_parallel();
double omp_get_wtime();
void omp_set_dynamic(int);
void omp_set_num_threads(int);
}
