#include "worker/games/synthetic/landscape.h"

#include "common/maths.h"

int landscape_scores(const Landscape *landscape) {
    return landscape->kind == LANDSCAPE_DTLZ2 ? 3 : landscape->kind >= LANDSCAPE_ZDT1 ? 2 : 1;
}

// A fixed number from -1 to 1.
static double chance(const Landscape *landscape, int parameter, int use) {
    Rng rng = rng_for_game((uint64_t)landscape->instance, parameter, (uint64_t)use);
    return 2 * rng_unit(&rng) - 1;
}

static double error_of(const Landscape *landscape, const double *x, int i) {
    if (landscape->kind == LANDSCAPE_PEAK)
        return x[i];
    return x[i] - (landscape->instance ? rint(2.5 * chance(landscape, i, 0)) : i % 3 - 1);
}

static double loss_of(const Landscape *landscape, const double *x, int i) {
    double error = error_of(landscape, x, i);
    switch (landscape->kind) {
    case LANDSCAPE_SPARSE:
        return i % 5 ? 0 : 5 * error * error;
    case LANDSCAPE_RIDGE: {
        double across = error - error_of(landscape, x, (i + 1) % landscape->parameters);
        return 0.4 * across * across + 0.2 * error * error;
    }
    case LANDSCAPE_RUGGED:
        return 0.3 * error * error + 0.7 * (1 - maths_cos(M_PI * error));
    default:
        return error * error;
    }
}

// Parameters are dealt round to decks, and a scenario is a pair of decks.
static int side_of(const Landscape *landscape, int scenario, int parameter) {
    int decks = 2;
    while (decks * (decks - 1) / 2 < landscape->scenarios)
        decks++;
    int second = 1;
    while (scenario >= second)
        scenario -= second++;
    return (parameter % decks == scenario) - (parameter % decks == second);
}

bool landscape_depends(const Landscape *landscape, int scenario, int parameter) {
    return landscape->kind != LANDSCAPE_BALANCE || side_of(landscape, scenario, parameter);
}

// A few parameters matter much and most little, each a bit differently against each opponent.
static double advantage(const Landscape *landscape, int scenario, const double *x) {
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < landscape->parameters; i++) {
        int side = side_of(landscape, scenario, i);
        if (!side)
            continue;
        double strength = chance(landscape, i, 1);
        double effect = side * strength * fabs(strength) * (1 + chance(landscape, i, 2 + scenario) / 2);
        sum += effect * error_of(landscape, x, i);
        squares += effect * effect;
    }
    return squares > 0 ? 0.4 * sum / sqrt(squares) : 0;
}

// Zitzler, Deb and Thiele's problems.
static void zdt(const Landscape *landscape, const double *x, double *scores) {
    double g = 1;
    for (int i = 1; i < landscape->parameters; i++)
        g += 9 * x[i] / (landscape->parameters - 1);
    double ratio = x[0] / g;
    double h = landscape->kind == LANDSCAPE_ZDT2 ? 1 - ratio * ratio : 1 - sqrt(ratio);
    scores[0] = x[0];
    scores[1] = g * (landscape->kind == LANDSCAPE_ZDT3 ? h - ratio * maths_sin(10 * M_PI * x[0]) : h);
}

// Deb, Thiele, Laumanns and Zitzler's second problem, with three scores.
static void dtlz2(const Landscape *landscape, const double *x, double *scores) {
    double radius = 1;
    for (int i = 2; i < landscape->parameters; i++)
        radius += (x[i] - 0.5) * (x[i] - 0.5);
    scores[0] = radius * maths_cos(x[0] * M_PI_2) * maths_cos(x[1] * M_PI_2);
    scores[1] = radius * maths_cos(x[0] * M_PI_2) * maths_sin(x[1] * M_PI_2);
    scores[2] = radius * maths_sin(x[0] * M_PI_2);
}

void landscape_evaluate(const Landscape *landscape, int scenario, const double *x, double *scores) {
    if (landscape->kind == LANDSCAPE_DTLZ2) {
        dtlz2(landscape, x, scores);
    } else if (landscape->kind >= LANDSCAPE_ZDT1) {
        zdt(landscape, x, scores);
    } else if (landscape->kind == LANDSCAPE_BALANCE) {
        scores[0] = advantage(landscape, scenario, x);
    } else {
        double loss = 0;
        for (int i = 0; i < landscape->parameters; i++)
            loss += loss_of(landscape, x, i);
        scores[0] = -loss / landscape->parameters;
    }
}
