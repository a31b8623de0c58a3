// Stands in where no omp.h is installed. Host code only has to parse.
#pragma once

extern "C" {
int omp_get_max_threads();
int omp_get_num_procs();
int omp_get_num_threads();
int omp_get_thread_num();
int omp_in_parallel();
double omp_get_wtime();
void omp_set_dynamic(int);
void omp_set_num_threads(int);
}
