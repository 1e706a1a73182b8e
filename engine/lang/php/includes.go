package php

import (
	"path"
	"strings"

	"corbel/engine/lang"
)

const (
	// top stands for the repository's root at the start of an expanded path.
	top = "\x00"
	// maxConstants bounds the constants in one path, counting those that they are made of.
	maxConstants = 32
)

// A definition is one define() of a path.
type definition struct{ file, template string }

// expand replaces the constants in a template that file holds. A constant must have
// one value in that file or, failing that, in the repository.
func (r *resolver) expand(file, template string, budget *int) (expanded, unknown string) {
	before, after, found := strings.Cut(template, "{")
	if !found {
		return template, ""
	}
	name, after, _ := strings.Cut(after, "}")
	if *budget--; *budget < 0 {
		return "", name
	}
	value := ""
	switch name {
	case "__DIR__":
		value = top + "/" + path.Dir(file)
	case "__FILE__":
		value = top + "/" + file
	default:
		if value = r.constant(file, name, budget); value == "" {
			return "", name
		}
	}
	rest, unknown := r.expand(file, after, budget)
	return before + value + rest, unknown
}

func (r *resolver) constant(file, name string, budget *int) (value string) {
	definitions := r.definitions[inFile{file, name}]
	if definitions == nil {
		definitions = r.definitions[inFile{key: name}]
	}
	for _, d := range definitions {
		left := *budget / len(definitions) // the work stays bounded however the constants nest
		own, unknown := r.expand(d.file, d.template, &left)
		if unknown != "" || value != "" && cleaned(own) != cleaned(value) {
			return ""
		}
		value = own
	}
	return value
}

// cleaned returns an expanded path as the repository spells it.
func cleaned(expanded string) string { return path.Clean("./" + strings.TrimPrefix(expanded, top)) }

// include looks for a relative path beside the file, along Composer's include-path, and
// in the project's folder, from which scripts are usually run.
func (r *resolver) include(file, template string) lang.Resolution {
	budget := maxConstants
	name, unknown := r.expand(file, template, &budget)
	var tries []string
	switch p := r.projectOf(path.Dir(file)); {
	case unknown != "":
		return lang.Resolution{Reason: "the value of " + unknown + " is not known"}
	case strings.HasPrefix(name, top):
		tries = []string{cleaned(name)}
	case path.IsAbs(name) || strings.Contains(name, "://"):
		return lang.Resolution{Status: lang.External, Target: name}
	default:
		tries = []string{path.Join(path.Dir(file), name)}
		for _, dir := range p.includePath {
			tries = append(tries, path.Join(dir, name))
		}
		tries = append(tries, path.Join(p.Dir, name))
	}
	for _, try := range tries {
		if r.tree.IsFile(try) {
			return lang.Resolution{Status: lang.ToFile, Target: try}
		}
	}
	if _, installed, ok := strings.Cut("/"+tries[0], "/vendor/"); ok || path.Base(name) == "autoload.php" && strings.HasPrefix(tries[0], "../") {
		if parts := strings.Split(installed, "/"); len(parts) > 2 {
			return lang.Resolution{Status: lang.External, Target: parts[0] + "/" + parts[1]}
		}
		return lang.Resolution{Status: lang.Nowhere} // Composer's autoloader
	}
	return lang.Resolution{Reason: "no such file"}
}
