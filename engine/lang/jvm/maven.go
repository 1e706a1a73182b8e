package jvm

import (
	"cmp"
	"path"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/nominal"
)

type artifact struct {
	Group string `xml:"groupId"`
	ID    string `xml:"artifactId"`
}

// name is what a module is needed by. A group that uses a property is taken to be any.
func (a artifact) name() string {
	if strings.Contains(a.Group, "${") {
		a.Group = ""
	}
	return strings.TrimSpace(a.Group) + ":" + strings.TrimSpace(a.ID)
}

type pom struct {
	artifact
	Parent       artifact   `xml:"parent"`
	Description  string     `xml:"description"`
	Dependencies []artifact `xml:"dependencies>dependency"`
	InProfiles   []artifact `xml:"profiles>profile>dependencies>dependency"`
}

// readMaven adds a module for each pom.xml.
func readMaven(tree lang.Tree, modules *nominal.Modules) {
	for _, manifest := range tree.Paths() {
		if path.Base(manifest) != "pom.xml" {
			continue
		}
		var p pom
		if err := nominal.ReadXML(tree, manifest, &p); err != nil {
			modules.Fail(manifest, err)
			p = pom{}
		}
		dir := path.Dir(manifest)
		p.Group = cmp.Or(p.Group, p.Parent.Group)
		module := modules.Add(
			lang.Package{Dir: dir, Name: cmp.Or(strings.TrimSpace(p.ID), path.Base(dir)), Description: p.Description, Manifest: manifest},
			p.name(), artifact{ID: p.ID}.name())
		// A module inherits its parent's dependencies.
		for _, needed := range append(append(p.Dependencies, p.InProfiles...), p.Parent) {
			if needed.ID != "" {
				module.Needs = append(module.Needs, needed.name())
			}
		}
	}
}
