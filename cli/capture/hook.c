// Preloaded into every process of a build. One that is a CUDA compiler appends to the file named by
// $WARPLINT_CAPTURE: its directory, its number of words, the words, and "NAME=VALUE" for each of
// `variables`, each ended by a zero byte.

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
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

/// glibc passes constructors the arguments of `main`.
__attribute__((constructor)) static void noteCompiler(int count, char **words) {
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
