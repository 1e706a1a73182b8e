package graph

import (
	"path"
	"slices"
	"strings"
)

// area is the part of a repository that a folder or a file serves. Each area
// but the product's is one node of the top level, with the area as its id.
type area string

const (
	product  area = ""
	tests    area = "tests"
	examples area = "examples"
	docs     area = "docs"
	tooling  area = "tooling"
	assets   area = "assets"
	vendored area = "vendored"
)

// periphery lists the areas in the order that they are shown.
var periphery = []area{tests, examples, docs, tooling, assets, vendored}

// areaByName says what a folder at the top of a project is for, going by its name.
func areaByName(name string) area {
	if strings.HasPrefix(name, ".") {
		return tooling
	}
	switch strings.ToLower(name) {
	case "tooling", "tools", "script", "scripts", "hack", "ci", "build", "buildsrc", "build-logic", "cmake", "gradle", "m4", "xtask",
		"packaging", "debian", "brew", "homebrew", "docker", "deploy", "devtools", "utils":
		return tooling
	case "website", "man", "documentation":
		return docs
	case "example", "examples", "sample", "samples", "demo", "demos", "playground", "playgrounds":
		return examples
	case "testing", "bench", "benches", "benchmark", "benchmarks", "benchsuite", "fuzz", "fixtures":
		return tests
	case "assets":
		return assets
	case "vendored":
		return vendored
	}
	if parts := words(name); len(parts) > 0 {
		switch last := singular(parts[len(parts)-1]); {
		case last == "doc":
			return docs
		case last == "test" || parts[0] == "test":
			return tests
		}
	}
	return product
}

// holdsAssets reports whether a folder of this name is for data, even with a little code in it.
func holdsAssets(name string) bool {
	return slices.Contains([]string{"locale", "locales", "translations", "static", "public", "resources", "templates", "assets"}, strings.ToLower(name))
}

// isContainer reports whether a folder of this name only holds a project's packages.
func isContainer(name string) bool {
	return slices.Contains([]string{"packages", "crates", "apps", "libs", "modules", "pkg"}, strings.ToLower(name))
}

// isSilent reports whether a folder's name says nothing of what the code in it does.
func isSilent(dir string) bool {
	name := strings.ToLower(path.Base(dir))
	return isContainer(name) || slices.Contains([]string{"src", "source", "sources", "lib", "internal"}, name) ||
		strings.HasSuffix("/"+dir, "/src/main") || len(meaningfulParts(dir)) <= len(meaningfulParts(path.Dir(dir)))
}

// meaningfulParts splits a path, leaving out what all code of a JVM source root has in common, such as src/main/java/com/example.
func meaningfulParts(dir string) []string {
	if dir == "." {
		return nil
	}
	parts := strings.Split(dir, "/")
	for i := 0; i+2 < len(parts); i++ {
		if parts[i] == "src" && parts[i+1] == "main" && isJVM(parts[i+2]) {
			end := i + 3
			if end < len(parts) && isDomain(parts[end]) {
				end = min(end+2, len(parts))
			}
			return slices.Delete(parts, i, end)
		}
	}
	return parts
}

// isManifest knows the manifests that the index may not read.
func isManifest(name string) bool {
	return slices.Contains([]string{"pom.xml", "build.gradle", "build.gradle.kts", "Cargo.toml", "composer.json", "mix.exs", "pubspec.yaml", "Package.swift"}, path.Base(name)) ||
		slices.Contains([]string{".csproj", ".fsproj", ".gemspec"}, path.Ext(name))
}

func isJVM(name string) bool {
	return slices.Contains([]string{"java", "kotlin", "scala", "groovy"}, name)
}

func isDomain(name string) bool {
	return len(name) == 2 || slices.Contains([]string{"com", "org", "net", "dev", "edu"}, name)
}

// isScripting reports whether a language mostly serves to build and run other code.
func isScripting(language string) bool {
	return slices.Contains([]string{"Shell", "Batchfile", "PowerShell", "Makefile", "CMake", "Dockerfile", "M4", "M4Sugar",
		"Meson", "Starlark", "Nix", "Just", "Procfile", "Gradle", "Gradle Kotlin DSL"}, language)
}

// configuresTool reports whether a file at the top of a project is code that only sets up a tool.
func configuresTool(name string) bool {
	name = strings.ToLower(path.Base(name))
	return strings.HasPrefix(name, ".") || strings.Contains(name, ".config.") || strings.Contains(name, ".conf.") ||
		strings.HasSuffix(name, ".gemspec") || strings.HasSuffix(name, ".kts") ||
		slices.Contains([]string{"setup", "setuptests", "noxfile", "gulpfile", "gruntfile", "rakefile", "gemfile", "magefile", "build"}, bareName(name)) && path.Ext(name) != ".go"
}

// onlyDeclares reports whether a file is in a programming language but only describes a module or its environment.
func onlyDeclares(name string) bool {
	return bareName(name) == "module-info" || strings.HasSuffix(name, "env.d.ts") || path.Base(name) == "global.d.ts"
}

// isFrontFile reports whether a file speaks for its folder, whatever that is called.
func isFrontFile(name string) bool {
	return slices.Contains([]string{"__init__", "index", "mod", "lib", "doc", "package-info"}, bareName(name))
}

// isTestFolder reports whether a folder of this name holds tests, rather than what they test.
func isTestFolder(name string) bool {
	return slices.ContainsFunc(words(name), func(word string) bool { return isTestWord(word) || word == "mocks" }) || isFixtureFolder(name)
}

func isFixtureFolder(name string) bool {
	return slices.Contains([]string{"testdata", "testfixtures", "fixtures", "snapshots"}, strings.Join(words(name), ""))
}

func isTestWord(word string) bool {
	return slices.Contains([]string{"test", "tests", "spec", "unittest", "e2e"}, word)
}

// isFiller reports whether a word is too weak to name a group.
func isFiller(word string) bool {
	return len(word) < 2 || slices.Contains([]string{"get", "set", "new", "is", "to", "of", "on", "by", "with", "and", "the", "my",
		"index", "init", "main", "impl", "go", "py", "js"}, word)
}
