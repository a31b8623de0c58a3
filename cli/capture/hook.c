// Preloaded into every process of a build. One that is a CUDA compiler appends to the file named by
// $WARPLINT_CAPTURE: its directory, its number of words, the words, "NAME=VALUE" for each of
// `variables`, and its process id, each ended by a zero byte.
//
// An nvcc that succeeds ends by running `$WARPLINT_CAPTURE_KEEPER capture --keep START`, where
// START is when it began, in nanoseconds since 1970. The build cannot go on and change a file
// meanwhile.

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/// Those that stand for flags. The reader of the log knows their number.
static const char *const variables[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN",
                                        "CPATH", "CPLUS_INCLUDE_PATH"};

static const char *nameOf(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

static int isCompiler(const char *path) {
  return strncmp(nameOf(path), "nvcc", 4) == 0 || strncmp(nameOf(path), "clang", 5) == 0;
}

static pid_t compiler;
static struct timespec start;
/// As nvcc found it. It adds the variables of its profile to its own.
static char **environment;

static void keepObject(int status, void *unused) {
  (void)unused;
  char *keeper = getenv("WARPLINT_CAPTURE_KEEPER"), digits[32];
  if (status != 0 || !keeper || getpid() != compiler)
    return;
  snprintf(digits, sizeof digits, "%lld%09ld", (long long)start.tv_sec, start.tv_nsec);
  char *words[] = {keeper, "capture", "--keep", digits, NULL};
  pid_t process = 0;
  if (posix_spawn(&process, keeper, NULL, NULL, words, environment) == 0)
    waitpid(process, NULL, 0);
}

/// glibc passes constructors the arguments of `main`.
__attribute__((constructor)) static void noteCompiler(int count, char **words, char **given) {
  const char *log = getenv("WARPLINT_CAPTURE");
  const char *program = (const char *)getauxval(AT_EXECFN);
  if (!log || !program || count < 2)
    return;
  int first = 0;
  // A cache that has the object never starts the compiler.
  if (strstr(nameOf(program), "ccache"))
    program = words[first = 1];
  if (!isCompiler(program))
    return;
  if (first == 0 && strcmp(nameOf(program), "nvcc") == 0) {
    compiler = getpid();
    clock_gettime(CLOCK_REALTIME, &start);
    size_t entries = 0;
    while (given[entries++]) {
    }
    if ((environment = calloc(entries, sizeof *given))) {
      memcpy(environment, given, entries * sizeof *given);
      on_exit(keepObject, NULL);
    }
  }
  // A script's words follow those of its interpreter.
  for (int n = 1; n < count && n < 3 && first == 0; ++n)
    if (strcmp(words[n], program) == 0)
      first = n;

  char *directory = getcwd(NULL, 0), *text = NULL;
  size_t size = 0;
  FILE *entry = directory ? open_memstream(&text, &size) : NULL;
  if (entry) {
    fprintf(entry, "%s%c%d%c%s%c", directory, 0, count - first, 0, program, 0);
    for (int n = first + 1; n < count; ++n)
      fprintf(entry, "%s%c", words[n], 0);
    for (size_t n = 0; n < sizeof variables / sizeof *variables; ++n) {
      const char *value = getenv(variables[n]);
      fprintf(entry, "%s=%s%c", variables[n], value ? value : "", 0);
    }
    fprintf(entry, "%d%c", getpid(), 0);
    fclose(entry);
    // In one write, as other compilers append too.
    int file = open(log, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (file < 0 || write(file, text, size) != (ssize_t)size)
      perror("warplint: cannot note a compile command");
    if (file >= 0)
      close(file);
  }
  free(text);
  free(directory);
}
