// Arguments, strings and containers. The arguments are: 4096 -n 0x20 --size=12,34 extra -vt 2.5 --mode fast
#include "idiom.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <map>
#include <numeric>
#include <optional>
#include <sstream>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include <getopt.h>

IDIOM(count) { KNOWN(argc * 10 + (argv[argc] == nullptr)); }
IDIOM(decimal) { KNOWN(atoi(argv[1]) + atol(argv[3]) + atoi(argv[5])); }
IDIOM(anyBase) { KNOWN(strtol(argv[3], nullptr, 0)); }
IDIOM(endOfNumber) { char *end; long a = strtol(argv[4] + 7, &end, 10); long b = strtoul(end + 1, &end, 10); KNOWN(a * 100 + b + *end); }
IDIOM(real) { KNOWN(atof(argv[7]) * 10 + std::stof(argv[7])); }
IDIOM(charactersUsed) { size_t used; std::stoi(argv[7], &used); KNOWN(used); }
IDIOM(noNumber) { int n = 5; try { n = std::stoi(argv[5]); } catch (...) { n = 6; } AMONG(n); }
IDIOM(scanned) { int a = 0; long b = 0; int got = sscanf(argv[4], "--size=%d,%ld", &a, &b); KNOWN(a * 1000 + b * 10 + got); }
IDIOM(scanStops) { int a = 1, b = 2; int got = sscanf(argv[1], "%2dx%d", &a, &b); KNOWN(a * 100 + b * 10 + got); }
IDIOM(scanWord) { char key[16]; sscanf(argv[4], "--%15[^=]", key); KNOWN(strlen(key)); }
IDIOM(scanPosition) { int a, used = 0; sscanf(argv[7], "%d%n", &a, &used); LAUNCH(used); }
IDIOM(printPosition) { int written = 0; printf("%s%n\n", "ab", &written); LAUNCH(written); }
IDIOM(compared) { KNOWN(!strcmp(argv[9], "fast") + 2 * (strncmp(argv[4], "--size", 6) == 0) + 4 * (strcasecmp(argv[9], "FAT") < 0)); }
IDIOM(differenceOfWords) { LAUNCH(strcmp(argv[9], "zero")); }
IDIOM(wordEdited) { argv[1][2] = 0; LAUNCH(atoi(argv[1])); }
IDIOM(wordsShifted) { ++argv; --argc; argv[0] = argv[6]; KNOWN(atoi(argv[0]) + argc); }
IDIOM(tokens) { strtok(argv[4], "=,"); LAUNCH(atoi(strtok(nullptr, ",")) + strlen(argv[4])); }
IDIOM(afterEquals) { KNOWN(atoi(strchr(argv[4], '=') + 1)); }
IDIOM(formatted) { char text[16] = "1"; snprintf(text, sizeof text, "%d", 77); LAUNCH(atoi(text)); }
IDIOM(appended) { char text[16] = "1"; strcat(text, "2"); LAUNCH(atoi(text)); }
IDIOM(nameIsNoOption) { int n = 0; for (int i = 0; i < argc; ++i) n += !strcmp(argv[i], "-n"); KNOWN(n); }
IDIOM(fileName) { LAUNCH(strlen(argv[0]) + strlen(__FILE__)); }

IDIOM(shortOptions) {
  int n = 0, flags = 0;
  opterr = 0;
  for (int option; (option = getopt(argc, argv, "n:vt:")) != -1;)
    if (option == 'n')
      n = strtol(optarg, nullptr, 16);
    else
      ++flags;
  KNOWN(n * 100 + flags + optind * 10000);
}

IDIOM(longOptions) {
  static int isFast = 0;
  static option options[] = {{"sizes", required_argument, nullptr, 's'}, {"mode", no_argument, &isFast, 3}, {}};
  int size = 0, index = -1;
  for (int option; (option = getopt_long(argc, argv, "n:vt:", options, &index)) != -1;)
    if (option == 's')
      size = atoi(optarg);
  KNOWN(size * 100 + isFast * 10 + index + atoi(argv[optind]) * 10000);
}

IDIOM(optionsTwice) { opterr = 0; while (getopt(argc, argv, "n:vt:") != -1) {} optind = 1; KNOWN(getopt(argc, argv, "+n:")); }
IDIOM(optionsOfOwnList) { char name[] = "p", word[] = "-x7"; char *own[] = {name, word, nullptr}; getopt(2, own, "x:"); KNOWN(atoi(optarg)); }

IDIOM(stringOptions) {
  std::vector<std::string> words(argv + 1, argv + argc);
  int threads = 0;
  for (size_t i = 0; i < words.size(); ++i)
    if (words[i] == "--mode" && words[i + 1] != "slow")
      threads += 256;
    else if (words[i].rfind("--size=", 0) == 0)
      threads += std::stoi(words[i].substr(words[i].find(',') + 1));
  KNOWN(threads);
}

IDIOM(stringEdited) { std::string s = "12"; s[0] = '9'; LAUNCH(std::stoi(s)); }
IDIOM(pointerOutlivesEdit) { std::string s = "12"; const char *p = s.c_str(); s[0] = '9'; LAUNCH(atoi(p)); }
IDIOM(characterOutlivesEdit) { std::string s = "12"; const char &c = std::as_const(s)[0]; s.replace(0, 1, "7"); LAUNCH(c); }
IDIOM(copyIsApart) { std::string a = "1", b = a; b += "0"; KNOWN(std::stoi(a + b)); }
IDIOM(movedString) { std::string a = "abc", b = std::move(a); LAUNCH(a.size()); }
IDIOM(embeddedZero) { std::string s = "ab"; s += '\0'; s += "c"; LAUNCH(s.size() * 10 + strlen(s.c_str())); }
IDIOM(repeated) { std::string s(3, '1'); LAUNCH(std::stoi(s)); }
IDIOM(transformed) { std::string s = "FAST"; std::transform(s.begin(), s.end(), s.begin(), ::tolower); AMONG(s == "fast" ? 1 : 2); }
IDIOM(negativeToString) { LAUNCH(std::to_string(-12).size() + std::to_string(4000000000u).size()); }
IDIOM(streamed) { std::istringstream in("3 four 5.5"); int a; std::string b; double c; in >> a >> b >> c; KNOWN(a * 100 + b.size() * 10 + c); }
IDIOM(streamedInHex) { std::stringstream in("10"); int a; in >> std::hex >> a; LAUNCH(a); }
IDIOM(streamFailed) { std::istringstream in("x 7"); int a = 1, b = 2; in >> a >> b; LAUNCH(a * 10 + b); }
IDIOM(streamOverwritten) { std::stringstream both("10"); both << 2; int a; both >> a; LAUNCH(a); }
IDIOM(streamSkipped) { std::istringstream in("123"); in.ignore(1); int a; in >> a; LAUNCH(a); }

static int printed = 64;
IDIOM(globalAfterPrinting) { ++printed; std::cout << "n " << printed << std::endl; KNOWN(printed); }

IDIOM(sized) { std::vector<float> v(atoi(argv[1])); v.resize(v.size() * 2); v.push_back(1); KNOWN(v.size()); }
IDIOM(parenthesesAndBraces) { std::vector<int> a(3, 7), b{3, 7}; KNOWN(a.size() * 1000 + b.size() * 100 + a[0] * 10 + b[0]); }
IDIOM(rangeOfSizes) { for (int n : std::vector<int>{32, 64}) KNOWN(n); }
IDIOM(shrunkAndGrown) { std::vector<int> v{1, 2, 3}; v.resize(1); v.resize(3); KNOWN(v[2] + v.back()); }
IDIOM(copiedVector) { std::vector<int> a{1}, b = a; b[0] = 2; KNOWN(a[0]); }
IDIOM(movedVector) { std::vector<int> a{1, 2}; int *p = a.data(); auto b = std::move(a); *p = 5; KNOWN(b[0] * 10 + a.size()); }
IDIOM(assignedInPlace) { std::vector<int> a{1, 2}, b{3, 4}; int *p = a.data(); a = b; *p = 9; LAUNCH(a[0]); }
IDIOM(assignedToItself) { std::vector<int> a{1, 2}; auto &same = a; a = same; LAUNCH(a[1] + a.size()); }
IDIOM(swapped) { std::vector<int> a{1}, b{2, 3}; int &first = a[0]; a.swap(b); first = 8; KNOWN(b[0] * 10 + a.size()); }
IDIOM(inserted) { std::vector<int> v{1, 2}; v.insert(v.begin(), 5); LAUNCH(v[0] * 10 + v.size()); }
IDIOM(erased) { std::vector<int> v{1, 2, 1}; v.erase(std::remove(v.begin(), v.end(), 1), v.end()); LAUNCH(v[0] * 10 + v.size()); }
IDIOM(backInserter) { std::vector<int> v; auto out = std::back_inserter(v); size_t before = v.size(); *out = 4; LAUNCH(v.size() - before); }
IDIOM(sortedVector) { std::vector<int> v{3, 1, 2}; std::sort(v.begin(), v.end()); LAUNCH(v[0]); }
IDIOM(sizeSurvivesFilling) { std::vector<int> v(5000); std::iota(v.begin(), v.end(), 0); KNOWN(v.size()); }
IDIOM(reversed) { std::vector<int> v{1, 2}; *v.rbegin() = 7; LAUNCH(v[1]); }
IDIOM(filledInLoop) { std::vector<int> v; for (int i = 0; i < 1000; ++i) v.push_back(i); LAUNCH(v.size() + v[0]); }
IDIOM(ownElementPushed) { std::vector<int> v{6}; v.push_back(v[0]); v.emplace_back(2.9); KNOWN(v[1] * 10 + v[2]); }
IDIOM(bits) { std::vector<bool> v(3); v[1] = true; LAUNCH(v[1] + v.size()); }
IDIOM(nested) { std::vector<std::vector<int>> v(2, std::vector<int>(3)); v[0].push_back(1); LAUNCH(v[1].size() * 10 + v[0].size()); }
IDIOM(shapes) { std::vector<dim3> v(2); v.push_back(dim3(4, 2)); SHAPE(v[0], v[2]); }
IDIOM(pointersInVector) { int n = 1; std::vector<int *> v(1000, &n); *v[999] = 2; LAUNCH(n); }
IDIOM(emptyData) { std::vector<int> v; AMONG(v.data() ? 1 : 2); }
IDIOM(emptyDataOfUnknownSize) { std::vector<int> v(getchar() + 1); AMONG(v.data() == nullptr); }
IDIOM(reallocated) { std::vector<int> v(1); int *old = v.data(); v.resize(1000); AMONG(old == v.data()); }
static int built;
struct Noisy { int id = ++built; Noisy() = default; Noisy(const Noisy &) : id(++built) {} };
IDIOM(elementsCount) { std::vector<Noisy> v(3); v.push_back(Noisy()); LAUNCH(built * 100 + v[0].id); }
struct Defaulted { int n = 4; };
IDIOM(memberDefaults) { std::vector<Defaulted> v(2); LAUNCH(v[1].n); }

IDIOM(mapInserts) { std::map<std::string, int> m{{"a", 1}, {"a", 2}}; m["b"] += 5; KNOWN(m["a"] * 100 + m.at("b") * 10 + m.size()); }
IDIOM(mapFinds) { std::unordered_map<int, long> m; m[3] = 8; auto it = m.find(3); it->second++; KNOWN(m[3] + (m.find(4) == m.end())); }
IDIOM(mapWalked) { std::map<int, int> m{{2, 1}, {1, 1}}; auto it = m.find(1); ++it; it->second = 5; LAUNCH(m[2]); }
IDIOM(mapOrder) { std::map<int, int> m{{2, 7}, {1, 8}}; LAUNCH(m.begin()->second); }
IDIOM(mapErased) { std::map<int, int> m{{1, 3}}; m.erase(1); LAUNCH(m[1]); }
IDIOM(mapEmplaceKeeps) { std::map<int, int> m{{1, 3}}; m.emplace(1, 4); m.insert({2, 5}); LAUNCH(m[1] * 10 + m[2]); }
struct ByParity { bool operator()(int a, int b) const { return a % 2 < b % 2; } };
IDIOM(mapOwnOrder) { std::map<int, int, ByParity> m; m[1] = 4; LAUNCH(m[3]); }
IDIOM(tied) { int a = 1, b = 2; std::tie(a, b) = std::make_tuple(b + 1, 9); LAUNCH(a * 10 + b); }
IDIOM(optionalValue) { std::optional<int> n; n = 5; AMONG(n.value_or(1)); }
IDIOM(arrayFilled) { std::array<int, 3> a{1, 2, 3}; a.fill(4); LAUNCH(a[1]); }
