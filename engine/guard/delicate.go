package guard

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"corbel/engine/change"
	"corbel/engine/index"
)

// delicacy is a kind of file whose changes deserve a second look.
type delicacy struct {
	name, advice string
	// risky kinds act beyond the repository.
	risky bool
	is    func(*change.File) bool
	paths []string
}

var delicacies = []delicacy{
	{name: "existing migrations", advice: "a migration that has been applied is not run again, so add a new one", risky: true, is: func(f *change.File) bool { return f.Old != nil && isMigration(f.Path()) }},
	{name: "new migrations", advice: "check that they can be undone", risky: true, is: func(f *change.File) bool { return isMigration(f.Path()) }},
	{name: "CI", advice: "local tests do not show that it works", risky: true, is: func(f *change.File) bool { return isCI(f.Path()) }},
	{name: "deployment", advice: "local tests do not show that it works", risky: true, is: func(f *change.File) bool { return isDeployment(f.Path()) }},
	{name: "lockfiles", advice: "let the package manager write those", is: func(f *change.File) bool { return isLockfile(f.Path()) }},
	{name: "generated or vendored files", advice: "an edit by hand is lost when they are made again", is: func(f *change.File) bool {
		return f.Old != nil && (f.Old.Role == index.Generated || f.Old.Role == index.Vendored)
	}},
}

// delicate returns the kinds that a change touches, with their paths.
func delicate(set *change.Set) []delicacy {
	kinds := slices.Clone(delicacies)
	for _, f := range set.Files {
		if role := cmp.Or(f.New, f.Old).Role; role.ServesTests() || role == index.Doc {
			continue
		}
		if i := slices.IndexFunc(kinds, func(kind delicacy) bool { return kind.is(f) }); i >= 0 {
			kinds[i].paths = append(kinds[i].paths, f.Path())
		}
	}
	if kinds = slices.DeleteFunc(kinds, func(kind delicacy) bool { return kind.paths == nil }); len(kinds) == 0 {
		return nil
	}
	return kinds
}

func under(file string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.Contains("/"+strings.ToLower(file), "/"+folder+"/") })
}

func named(file string, globs ...string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		ok, _ := path.Match(glob, path.Base(file)) // the globs are constants
		return ok
	})
}

func isMigration(file string) bool {
	return under(file, "migrations", "db/migrate", "db/migration", "alembic/versions", "db/changelog") && !named(file, "__init__.py")
}

func isCI(file string) bool {
	return under(file, ".github/workflows", ".github/actions", ".circleci", ".buildkite", ".woodpecker", ".ci") ||
		named(file, ".gitlab-ci.yml", ".travis.yml", ".drone.yml", "Jenkinsfile", "azure-pipelines*.yml", "bitbucket-pipelines.yml", "cloudbuild.y*ml", ".goreleaser.y*ml")
}

func isDeployment(file string) bool {
	return named(file, "Dockerfile", "Dockerfile.*", "*.Dockerfile", "Containerfile", "docker-compose*.y*ml", "compose.y*ml", "*.tf", "*.tfvars", "Procfile",
		"fly.toml", "vercel.json", "netlify.toml", "wrangler.toml", "serverless.y*ml", "Chart.yaml", "kustomization.y*ml") ||
		named(file, "*.y*ml") && under(file, "k8s", "kubernetes", "helm", "charts", "deploy", "deployment", "deployments")
}

func isLockfile(file string) bool {
	return named(file, "*.lock", "*.lockb", "*.lockfile", "*-lock.json", "*-lock.yaml", "*.lock.json", "go.sum", "go.work.sum", "npm-shrinkwrap.json")
}
