-- What users read; docs/database.md describes it. Only SQL that SQLite has had for years belongs here, since
-- an older client refuses a whole database for one view that it cannot parse.
--
-- CROSS JOIN fixes the order of the loops. Reaching trials through their generation turns a condition on
-- `run` or `generation` into a range of row ids, so raw_trials needs no index.

CREATE VIEW runs AS
SELECT r.run, r.name, r.game, r.method, r.seed, r.status, r.generations, r.trials,
       r.games + r.partial_games AS games, r.budget,
       original.fitness AS original_fitness, best.fitness AS best_fitness,
       best.gain AS improvement, best.gain_low AS improvement_low, best.gain_high AS improvement_high,
       r.started, r.seconds, r.busy_seconds / r.worker_seconds AS busy_share, r.program, r.overrides,
       'wide_' || layout.layout AS wide_view
FROM raw_runs r
LEFT JOIN raw_measurements original ON original.run = r.run AND original.role = 'original'
LEFT JOIN raw_measurements best ON best.run = r.run AND best.role = 'best'
LEFT JOIN raw_layouts layout ON layout.run = r.run;

CREATE VIEW ranges AS
SELECT run, name AS parameter, kind,
       coalesce(json_extract(choices, '$[' || CAST(original AS INTEGER) || ']'), original) AS original,
       low, high, locked, choices
FROM raw_parameters;

-- The search's log.

CREATE VIEW generations AS
SELECT g.run, g.generation, g.trials, g.games, g.games_so_far, t.individual AS best_individual,
       g.best_fitness, g.mean_fitness, g.seconds, g.workers,
       g.busy_seconds / (g.seconds * g.workers) AS busy_share
FROM raw_generations g LEFT JOIN raw_trials t ON t.trial = g.best_trial;

CREATE VIEW generation_terms AS
SELECT g.run, g.generation, n.name AS term,
       json_extract(t.terms, '$[' || n.position || ']') AS best,
       json_extract(g.mean_terms, '$[' || n.position || ']') AS mean
FROM raw_generations g
LEFT JOIN raw_trials t ON t.trial = g.best_trial
CROSS JOIN raw_terms n ON n.run = g.run AND n.weight NOT NULL;

CREATE VIEW raw_log AS
SELECT g.run, g.generation, t.trial & ((1 << 40) - 1) AS trial, t.individual, t.games, t.feasible, t.fitness,
       t.violation, t.parameters, t.terms, t.metrics, t.tallies
FROM raw_generations g
CROSS JOIN raw_trials t ON t.trial BETWEEN g.first_trial AND g.first_trial + g.trials - 1;

CREATE VIEW trials AS
SELECT run, generation, trial, individual, games, feasible, fitness, violation FROM raw_log;

CREATE VIEW individuals AS
SELECT i.run, i.individual, t.generation, t.parent1, t.parent2, t.feasible, i.trials, i.games,
       i.fitness_sum / i.scored_games AS fitness
FROM raw_individuals i LEFT JOIN raw_trials t ON t.trial = i.first_trial;

CREATE VIEW lineage AS
SELECT i.run, i.individual, i.generation, CASE side WHEN 1 THEN i.parent1 ELSE i.parent2 END AS parent, side
FROM individuals i CROSS JOIN (SELECT 1 AS side UNION ALL SELECT 2)
WHERE parent NOT NULL;

CREATE VIEW parameters AS
SELECT i.run, i.individual, p.name AS parameter,
       coalesce(json_extract(p.choices, '$[' || v.value || ']'), v.value) AS value,
       v.value <> p.original AS changed
FROM raw_individuals i
CROSS JOIN raw_trials t ON t.trial = i.first_trial
CROSS JOIN json_each(t.parameters) v
CROSS JOIN raw_parameters p ON p.run = i.run AND p.position = v.key;

CREATE VIEW metrics AS
SELECT t.run, t.generation, t.trial, t.individual, s.name AS scenario, n.name AS metric, v.value
FROM raw_log t
CROSS JOIN json_each(t.metrics) played ON played.type = 'array'
CROSS JOIN raw_scenarios s ON s.run = t.run AND s.position = played.key
CROSS JOIN json_each(played.value) v
CROSS JOIN raw_metrics n ON n.run = t.run AND n.scenario = played.key AND n.position = v.key;

CREATE VIEW terms AS
SELECT t.run, t.generation, t.trial, t.individual, n.name AS term, v.value, n.weight
FROM raw_log t
CROSS JOIN json_each(t.terms) v
CROSS JOIN raw_terms n ON n.run = t.run AND n.position = v.key;

CREATE VIEW counters AS
SELECT t.run, t.generation, t.trial, t.individual, s.name AS scenario,
       json_extract(s.counters, '$[' || v.key || ']') AS counter, v.value
FROM raw_log t
CROSS JOIN json_each(t.tallies) played ON played.type = 'array'
CROSS JOIN raw_scenarios s ON s.run = t.run AND s.position = played.key
CROSS JOIN json_each(played.value) v;

-- What was measured on fresh games.

CREATE VIEW measurements AS
SELECT run, measurement, role, label, individual, study, games AS games_per_scenario,
       fitness, fitness_low, fitness_high,
       gain AS improvement, gain_low AS improvement_low, gain_high AS improvement_high, violation, infeasible
FROM raw_measurements;

CREATE VIEW best AS SELECT * FROM measurements WHERE role = 'best';

CREATE VIEW front AS SELECT * FROM measurements WHERE role = 'front';

CREATE VIEW measured_parameters AS
SELECT m.run, m.measurement, m.role, m.label, m.individual, p.name AS parameter,
       coalesce(json_extract(p.choices, '$[' || CAST(p.original AS INTEGER) || ']'), p.original) AS original,
       coalesce(json_extract(p.choices, '$[' || v.value || ']'), v.value) AS value,
       v.value <> p.original AS changed
FROM raw_measurements m
CROSS JOIN json_each(m.parameters) v
CROSS JOIN raw_parameters p ON p.run = m.run AND p.position = v.key;

CREATE VIEW patch AS
SELECT run, parameter, original, value FROM measured_parameters WHERE role = 'best' AND changed;

CREATE VIEW measured_metrics AS
SELECT m.run, m.measurement, m.role, m.label, m.individual, s.name AS scenario, n.name AS metric,
       json_extract(v.value, '$[0]') AS value, json_extract(v.value, '$[1]') AS low,
       json_extract(v.value, '$[2]') AS high
FROM raw_measurements m
CROSS JOIN json_each(m.metrics) played
CROSS JOIN raw_scenarios s ON s.run = m.run AND s.position = played.key
CROSS JOIN json_each(played.value) v
CROSS JOIN raw_metrics n ON n.run = m.run AND n.scenario = played.key AND n.position = v.key;

CREATE VIEW measured_terms AS
SELECT m.run, m.measurement, m.role, m.label, m.individual, n.name AS term,
       json_extract(v.value, '$[0]') AS value, json_extract(v.value, '$[1]') AS low,
       json_extract(v.value, '$[2]') AS high, n.weight
FROM raw_measurements m
CROSS JOIN json_each(m.terms) v
CROSS JOIN raw_terms n ON n.run = m.run AND n.position = v.key;

CREATE VIEW measured_counters AS
SELECT m.run, m.measurement, m.role, m.label, m.individual, s.name AS scenario,
       json_extract(s.counters, '$[' || v.key || ']') AS counter, v.value
FROM raw_measurements m
CROSS JOIN json_each(m.tallies) played ON played.type = 'array'
CROSS JOIN raw_scenarios s ON s.run = m.run AND s.position = played.key
CROSS JOIN json_each(played.value) v;

-- Single games, from `simulate --keep-games`.

CREATE VIEW games AS
SELECT g.run, g.individual, s.name AS scenario, g.game, g.outcome
FROM raw_games g CROSS JOIN raw_scenarios s ON s.run = g.run AND s.position = g.scenario;

CREATE VIEW game_metrics AS
SELECT g.run, g.individual, s.name AS scenario, g.game, n.name AS metric, v.value
FROM raw_games g
CROSS JOIN raw_scenarios s ON s.run = g.run AND s.position = g.scenario
CROSS JOIN json_each(g.metrics) v
CROSS JOIN raw_metrics n ON n.run = g.run AND n.scenario = g.scenario AND n.position = v.key;
