package evidence

import (
	"slices"
	"strings"
)

// runner is how a test runner's command line says which tests to run. Each list is words with spaces between.
type runner struct {
	// programs start it, and with one of verbs if there are any.
	programs, verbs string
	// runs has the other runners whose tests it runs too.
	runs string
	// names take a pattern of the tests to run, parts an option that leaves some out,
	// and scopes a part of the project. dry make it run none, and valued take a value that selects nothing.
	names, parts, scopes, dry, valued string
}

const (
	jestParts  = "-t --testNamePattern --testPathIgnorePatterns -o --onlyChanged --changedSince --lastCommit --findRelatedTests -f --onlyFailures --shard --selectProjects --ignoreProjects"
	jestValued = "-c --config --rootDir --roots --env --reporters --coverageDirectory --collectCoverageFrom -w --maxWorkers"
	nodeParts  = "--test-name-pattern --test-skip-pattern --test-only --test-shard"
	nodeValued = "--import --require -r --loader --test-reporter --test-reporter-destination --env-file"
)

var runners = []*runner{
	{programs: "go", verbs: "test", names: "-run", parts: "-skip", dry: "-list -c -n", valued: "-tags -C -count -timeout -p -parallel -bench -fuzz -fuzztime -coverpkg -coverprofile -exec -o"},
	{programs: "gotestsum", runs: "go", names: "-run", parts: "-skip", dry: "-list -c", valued: "-tags --format -f --junitfile --jsonfile -coverpkg -count -timeout"},
	{
		programs: "pytest py.test", runs: "unittest manage.py", parts: "-k -m --deselect --ignore --ignore-glob --lf --last-failed --sw --stepwise",
		dry: "--collect-only --co --fixtures --markers --setup-plan --setup-only", valued: "-c -p -n -o -W --rootdir --cov --cov-report --tb --basetemp --junitxml --maxfail --durations",
	},
	{programs: "unittest", parts: "-k -p --pattern", valued: "-t --top-level-directory"},
	{programs: "manage.py django-admin", verbs: "test", runs: "unittest", parts: "-k -p --pattern --tag --exclude-tag", valued: "--settings -v --parallel"},
	{programs: "jest", parts: jestParts, dry: "--listTests --showConfig --clearCache", valued: jestValued},
	{programs: "react-scripts craco", verbs: "test", runs: "jest", parts: jestParts, dry: "--listTests", valued: jestValued},
	{programs: "vitest", parts: "-t --testNamePattern --exclude --shard --changed --project related", dry: "list bench init", valued: "-c --config -r --root --reporter --environment --pool"},
	{programs: "mocha _mocha", parts: "-g --grep -f --fgrep --ignore --exclude", dry: "--dry-run --list-reporters", valued: "-r --require --config -R --reporter -t --timeout --file --extension"},
	{programs: "playwright", verbs: "test", parts: "-g --grep --grep-invert --shard --last-failed --only-changed", dry: "--list", valued: "-c --config --project --reporter"},
	{programs: "ava", parts: "-m --match", valued: "--config"},
	{programs: "jasmine", parts: "--filter", valued: "--config --require"},
	{programs: "tap", parts: "-g --grep"},
	{programs: "tsx", verbs: "--test", runs: "node", parts: nodeParts, valued: nodeValued},
	{programs: "node", verbs: "--test", parts: nodeParts, valued: nodeValued},
	{programs: "bun deno", verbs: "test", parts: "-t --test-name-pattern --filter", valued: "--preload"},
	{
		programs: "cargo", verbs: "test t nextest", parts: "--skip --ignored --exact --exclude --doc --example --examples --bench --benches -E", scopes: "-p --package --manifest-path --test --bin",
		dry: "--no-run --list list", valued: "--features -F --target -j --jobs --profile --test-threads --color --target-dir",
	},
	{
		programs: "mvn mvnw", verbs: "test verify package install", names: "-Dtest", parts: "-Dgroups -DexcludedGroups -N", scopes: "-pl --projects -f",
		valued: "-P -T -s",
	},
	{programs: "gradle gradlew", verbs: "test check build", names: "--tests", scopes: "-p --project-dir", dry: "-m --dry-run --test-dry-run"},
	{programs: "dotnet", verbs: "test", names: "--filter", dry: "-t --list-tests", valued: "-c --configuration -f --framework -l --logger -v --verbosity"},
	{programs: "rspec", parts: "-e --example -E --example-matches -t --tag --only-failures -n --next-failure --exclude-pattern", dry: "--dry-run --init", valued: "-f --format -I -r --require -o --out --seed"},
	{programs: "rails rake", verbs: "test", runs: "ruby", parts: "-n --name -e --exclude"},
	{programs: "ruby", verbs: "-Itest", parts: "-n --name", valued: "-e -I -r"},
	{programs: "phpunit pest paratest", parts: "--filter --group --exclude-group --testsuite", dry: "--list-tests --list-suites --list-groups", valued: "-c --configuration --bootstrap"},
	{programs: "dart flutter", verbs: "test", parts: "-n --name -N --plain-name -t --tags -x --exclude-tags"},
	{programs: "ctest", parts: "-R -E -L -LE -I", dry: "-N --show-only", valued: "--test-dir -j -C --preset"},
}

// name is the first of its programs.
func (r *runner) name() string {
	name, _, _ := strings.Cut(r.programs, " ")
	return name
}

func has(list, word string) bool { return slices.Contains(strings.Fields(list), word) }
