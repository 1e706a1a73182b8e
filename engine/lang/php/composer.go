package php

import (
	"encoding/json"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"corbel/engine/document"
	"corbel/engine/lang"
	"corbel/engine/slash"
)

// A project is a folder with a composer.json, or the repository's root.
type project struct {
	lang.Package
	parent *project
	// prefixes maps a PSR-4 or PSR-0 prefix, in lower case, to its folders.
	prefixes map[string][]string
	// listed are the files and folders under classmap and files.
	listed      []string
	includePath []string
	requires    []string
	// locked maps the prefixes of installed packages to their names.
	locked map[string]string
}

// manifest is a composer.json, or a package in composer.lock.
type manifest struct {
	Name, Description string
	Autoload          autoload
	AutoloadDev       autoload         `json:"autoload-dev"`
	Require           loose[stringMap] `json:"require"`
	RequireDev        loose[stringMap] `json:"require-dev"`
	IncludePath       []string         `json:"include-path"`
}

type stringMap = map[string]string

type autoload = loose[struct {
	PSR4     loose[map[string]folders] `json:"psr-4"`
	PSR0     loose[map[string]folders] `json:"psr-0"`
	Classmap []string
	Files    []string
}]

// loose is an object that may be written as [], as PHP encodes an empty one.
type loose[T any] struct{ value T }

func (l *loose[T]) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return nil
	}
	return json.Unmarshal(data, &l.value)
}

// folders is one folder or a list of them.
type folders []string

func (f *folders) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]string)(f))
}

func (r *resolver) readJSON(name string, value any) bool {
	text, err := r.tree.Read(name)
	var data []byte
	if err == nil {
		err = document.CheckJSON(text)
	}
	if err == nil {
		data, err = hujson.Standardize([]byte(text + "\n"))
	}
	if err == nil {
		err = json.Unmarshal(data, value)
	}
	if err != nil {
		r.Fail(name, errors.New(strings.TrimPrefix(err.Error(), "hujson: ")))
	}
	return err == nil
}

func (r *resolver) readProject(name string) *project {
	p := &project{Package: lang.Package{Dir: path.Dir(name), Manifest: name}, prefixes: map[string][]string{}}
	var m manifest
	if !r.readJSON(name, &m) {
		return p
	}
	p.Name, p.Description = m.Name, m.Description
	within := func(names []string) (paths []string) {
		for _, name := range names {
			paths = append(paths, path.Join(p.Dir, name))
		}
		return paths
	}
	for _, a := range []autoload{m.Autoload, m.AutoloadDev} {
		for prefix, dirs := range a.value.PSR4.value {
			p.prefixes[strings.ToLower(prefix)] = append(p.prefixes[strings.ToLower(prefix)], within(dirs)...)
		}
		for prefix, dirs := range a.value.PSR0.value { // the prefix is part of the path
			for _, dir := range within(dirs) {
				p.prefixes[strings.ToLower(prefix)] = append(p.prefixes[strings.ToLower(prefix)], path.Join(dir, asFolders(prefix)))
			}
		}
		p.listed = slices.Concat(p.listed, within(a.value.Classmap), within(a.value.Files))
	}
	p.includePath = within(m.IncludePath)
	p.requires = slices.Concat(slices.Sorted(maps.Keys(m.Require.value)), slices.Sorted(maps.Keys(m.RequireDev.value)))
	return p
}

// asFolders spells a name as PSR-0 does on disk.
var asFolders = strings.NewReplacer(`\`, "/", "_", "/").Replace

// lockOf reads a project's composer.lock on first use.
func (r *resolver) lockOf(p *project) map[string]string {
	if p.locked != nil {
		return p.locked
	}
	p.locked = map[string]string{}
	var lock struct {
		Packages []manifest
		Dev      []manifest `json:"packages-dev"`
	}
	if name := path.Join(p.Dir, "composer.lock"); r.tree.IsFile(name) && r.readJSON(name, &lock) {
		for _, m := range append(lock.Dev, lock.Packages...) {
			for _, prefixes := range []map[string]folders{m.Autoload.value.PSR4.value, m.Autoload.value.PSR0.value} {
				for prefix := range prefixes {
					p.locked[strings.ToLower(prefix)] = m.Name
				}
			}
		}
	}
	return p.locked
}

// longest returns the entry for the longest prefix of a name, and the length of that
// prefix, or -1. A prefix ends with a part of the name, or with the separator after one.
func longest[T any](prefixes map[string]T, name string) (T, int) {
	for end := len(name); end > 0 && len(prefixes) > 0; end-- {
		if end == len(name) || strings.ContainsAny(name[end-1:end+1], `\_`) {
			if entry, ok := prefixes[name[:end]]; ok {
				return entry, end
			}
		}
	}
	var none T
	return none, -1
}

// mapsTo reports whether the project's prefixes lead from a class's name, in lower case, to file.
func (p *project) mapsTo(name, file string) bool {
	for end := range len(name) + 1 {
		for _, dir := range p.prefixes[name[:end]] {
			if strings.EqualFold(path.Join(dir, strings.ReplaceAll(name[end:], `\`, "/")+".php"), file) ||
				strings.EqualFold(path.Join(dir, asFolders(name[end:])+".php"), file) {
				return true
			}
		}
	}
	return false
}

// loads reports whether Composer would load file for a name.
func (p *project) loads(name, file string) bool {
	return p.mapsTo(name, file) || slices.ContainsFunc(p.listed, func(listed string) bool { return slash.Within(file, listed) })
}

// required returns the dependency whose name resembles a class's namespace, as
// symfony/http-kernel does Symfony\Component\HttpKernel.
func (p *project) required(name string) string {
	parts := strings.Split(name, `\`)
	for _, dependency := range p.requires {
		vendor, library, _ := strings.Cut(strings.ReplaceAll(dependency, "-", ""), "/")
		if len(parts) > 1 && vendor == parts[0] && slices.Contains(parts[1:min(3, len(parts)-1)], library) {
			return dependency
		}
	}
	return ""
}
