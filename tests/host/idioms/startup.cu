// Code that runs before `main`.
#include "idiom.h"

int early = 1;
static void setEarly() { early = 2; }
struct Registration { Registration() { setEarly(); } } registration;
IDIOM(changedByInitialiser) { LAUNCH(early); }

static int attributed = 1;
__attribute__((constructor)) static void beforeMain() { attributed = 3; }
IDIOM(changedByConstructorFunction) { LAUNCH(attributed); }

static int serial;
const int firstId = ++serial, secondId = ++serial;
IDIOM(numberedConstants) { LAUNCH(secondId * 10 + firstId); }

static int four() { return printf("") + 4; }
extern const int later;
static const int sooner = later + 1;
const int later = four();
IDIOM(readBeforeInitialised) { LAUNCH(sooner); }
