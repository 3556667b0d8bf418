-- The tables are playfarm's own; users read the views. Vectors are JSON arrays, in the order of `position`.

CREATE TABLE raw_runs (
    run INTEGER PRIMARY KEY,
    launch INTEGER NOT NULL,         -- the first run of the command that started this one
    name TEXT NOT NULL,
    game TEXT NOT NULL,
    method TEXT,                     -- NULL for a simulation
    seed TEXT NOT NULL,              -- 64 bits without a sign
    budget INTEGER,
    status TEXT NOT NULL,            -- waiting, running, stopped, failed or finished
    generations INTEGER NOT NULL DEFAULT 0,
    games INTEGER NOT NULL DEFAULT 0,         -- of those generations
    partial_games INTEGER NOT NULL DEFAULT 0, -- saved of the next one
    trials INTEGER NOT NULL DEFAULT 0,
    individuals INTEGER NOT NULL DEFAULT 1,
    started TEXT NOT NULL DEFAULT (datetime('now')),
    seconds REAL NOT NULL DEFAULT 0,
    worker_seconds REAL NOT NULL DEFAULT 0,   -- that workers were there
    busy_seconds REAL NOT NULL DEFAULT 0,     -- that they played
    program TEXT NOT NULL,
    rules_version INTEGER NOT NULL,
    search_version INTEGER NOT NULL,
    fingerprint TEXT NOT NULL,       -- of the config, its overrides and its inputs
    overrides TEXT NOT NULL          -- a JSON array of PATH=VALUE
);

-- Apart from raw_runs, whose row is rewritten at every commit.
CREATE TABLE raw_configs (run INTEGER PRIMARY KEY, path TEXT NOT NULL, config TEXT NOT NULL);
CREATE TABLE raw_summaries (run INTEGER PRIMARY KEY, summary TEXT NOT NULL);
CREATE TABLE raw_checkpoints (run INTEGER PRIMARY KEY, search BLOB, work BLOB);

CREATE TABLE raw_inputs (
    run INTEGER NOT NULL, position INTEGER NOT NULL,
    request TEXT NOT NULL, name TEXT NOT NULL, path TEXT NOT NULL, bytes BLOB,
    PRIMARY KEY (run, position)
);

CREATE TABLE raw_parameters (
    run INTEGER NOT NULL, position INTEGER NOT NULL,
    name TEXT NOT NULL, kind TEXT NOT NULL, original NUMERIC NOT NULL, low NUMERIC NOT NULL, high NUMERIC NOT NULL,
    locked INTEGER NOT NULL,
    choices TEXT, -- a JSON array of names, which the values index
    PRIMARY KEY (run, position)
) WITHOUT ROWID;

CREATE TABLE raw_scenarios (
    run INTEGER NOT NULL, position INTEGER NOT NULL,
    name TEXT NOT NULL, two_sided INTEGER NOT NULL, held_out INTEGER NOT NULL,
    counters TEXT NOT NULL, -- a JSON array of names
    PRIMARY KEY (run, position)
) WITHOUT ROWID;

CREATE TABLE raw_metrics (
    run INTEGER NOT NULL, scenario INTEGER NOT NULL,
    position INTEGER NOT NULL, -- within the scenario
    name TEXT NOT NULL,
    PRIMARY KEY (run, scenario, position)
) WITHOUT ROWID;

CREATE TABLE raw_terms (
    run INTEGER NOT NULL, position INTEGER NOT NULL,
    name TEXT NOT NULL,
    weight NUMERIC, -- NULL for a constraint; those come last, and only measurements have their values
    PRIMARY KEY (run, position)
) WITHOUT ROWID;

CREATE TABLE raw_generations (
    run INTEGER NOT NULL, generation INTEGER NOT NULL,
    first_trial INTEGER NOT NULL, trials INTEGER NOT NULL,
    individuals INTEGER NOT NULL, -- the highest number given out so far
    games INTEGER NOT NULL,
    games_so_far INTEGER NOT NULL,
    best_trial INTEGER, best_fitness REAL, mean_fitness REAL,
    mean_terms TEXT NOT NULL,
    seconds REAL NOT NULL, busy_seconds REAL NOT NULL, workers INTEGER NOT NULL,
    PRIMARY KEY (run, generation)
) WITHOUT ROWID;

CREATE TABLE raw_trials (
    trial INTEGER PRIMARY KEY, -- run * 2^40 + a count from 1, so that a run's trials are one range
    run INTEGER NOT NULL, generation INTEGER NOT NULL,
    individual INTEGER NOT NULL, parent1 INTEGER, parent2 INTEGER,
    games INTEGER NOT NULL, feasible INTEGER NOT NULL,
    fitness REAL, violation REAL,
    parameters TEXT NOT NULL, terms TEXT NOT NULL,
    -- An array for each scenario, or null where none was played.
    metrics TEXT NOT NULL, tallies TEXT NOT NULL
);

-- Where each individual was first tried, and its trials added up.
CREATE TABLE raw_individuals (
    run INTEGER NOT NULL, individual INTEGER NOT NULL,
    first_trial INTEGER NOT NULL, trials INTEGER NOT NULL, games INTEGER NOT NULL,
    scored_games INTEGER NOT NULL, -- of the trials that have a fitness
    fitness_sum REAL NOT NULL,     -- over those games
    PRIMARY KEY (run, individual)
) WITHOUT ROWID;

-- Runs with the same columns share the view wide_LAYOUT, so that a thousand repeats leave the schema small.
CREATE TABLE raw_layouts (run INTEGER PRIMARY KEY, layout INTEGER NOT NULL, fingerprint TEXT NOT NULL);

-- An `explain` or a `sweep`.
CREATE TABLE raw_studies (
    study INTEGER PRIMARY KEY, run INTEGER NOT NULL,
    subject TEXT NOT NULL, -- the report shows the newest study of each
    summary TEXT NOT NULL
);

CREATE TABLE raw_games (
    run INTEGER NOT NULL, individual INTEGER NOT NULL, scenario INTEGER NOT NULL, game INTEGER NOT NULL,
    outcome TEXT,
    metrics TEXT NOT NULL,
    PRIMARY KEY (run, individual, scenario, game)
) WITHOUT ROWID;

CREATE TABLE raw_measurements (
    measurement INTEGER PRIMARY KEY,
    run INTEGER NOT NULL, role TEXT NOT NULL, label TEXT, individual INTEGER,
    games INTEGER NOT NULL, -- in each scenario
    infeasible TEXT,
    fitness REAL, fitness_low REAL, fitness_high REAL,
    gain REAL, gain_low REAL, gain_high REAL,
    violation REAL,
    parameters TEXT NOT NULL,
    terms TEXT NOT NULL,   -- [value, low, high] for each
    metrics TEXT NOT NULL, -- likewise, in an array for each scenario
    tallies TEXT NOT NULL, -- an array for each scenario
    blocks TEXT NOT NULL,  -- such tallies for each block of seeds; a study keeps none
    study INTEGER          -- NULL for the run's own measurements
);
CREATE INDEX raw_measurements_of_run ON raw_measurements (run, role);
