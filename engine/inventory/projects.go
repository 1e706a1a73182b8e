package inventory

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/inventory/manifest"
	"corbel/engine/wildcard"
)

// Project is a folder with the manifests of one ecosystem.
type Project struct {
	Dir       string             `json:"dir"`
	Name      string             `json:"name,omitempty"`
	Ecosystem manifest.Ecosystem `json:"ecosystem"`
	// Manifests has the one that heads the project first.
	Manifests []string `json:"manifests"`
	// Members are the folders of the projects in its workspace, and Workspace the folder of the one that lists it.
	Members   []string `json:"members,omitempty"`
	Workspace string   `json:"workspace,omitempty"`
}

// pathsWhere returns a function that lists the project's own files whose paths pass a test.
func pathsWhere(accepts func(file string) bool) func(*index.Snapshot) []string {
	return index.PerShape(func(s *index.Snapshot) (found []string) {
		for _, f := range s.Files {
			if own(f) && accepts(f.Path) {
				found = append(found, f.Path)
			}
		}
		return found
	})
}

var manifestFiles = pathsWhere(func(file string) bool { return manifest.EcosystemOf(file) != "" })

// heads are the manifests that can head a project, the most telling first.
var heads = slices.Concat([]string{packageJSON, "go.mod", "build.gradle.kts", "build.gradle", "settings.gradle.kts", "settings.gradle", "GNUmakefile", "makefile"}, pythonManifests)

// Projects returns the projects by folder, from the root down. The caller must not change them.
var Projects = index.PerSnapshot(func(s *index.Snapshot) (projects []Project) {
	t := tree{s}
	type key struct {
		dir       string
		ecosystem manifest.Ecosystem
	}
	at := map[key]int{}
	for _, file := range manifestFiles(s) {
		k := key{path.Dir(file), manifest.EcosystemOf(file)}
		if name := path.Base(k.dir); k.ecosystem == manifest.Gradle && name == "gradle" || path.Ext(file) == ".txt" && name == "requirements" {
			k.dir = path.Dir(k.dir)
		}
		if _, ok := at[k]; !ok {
			at[k], projects = len(projects), append(projects, Project{Dir: k.dir, Ecosystem: k.ecosystem})
		}
		projects[at[k]].Manifests = append(projects[at[k]].Manifests, file)
	}
	for i := range projects {
		p := &projects[i]
		slices.SortStableFunc(p.Manifests, func(a, b string) int {
			return cmp.Compare(uint(slices.Index(heads, path.Base(a))), uint(slices.Index(heads, path.Base(b))))
		})
		for _, file := range p.Manifests {
			p.Name = cmp.Or(p.Name, t.manifest(path.Split(file)).Name)
		}
	}
	slices.SortStableFunc(projects, func(a, b Project) int {
		return cmp.Compare(strings.TrimPrefix(a.Dir+"/", "./"), strings.TrimPrefix(b.Dir+"/", "./"))
	})
	for i := range projects {
		t.addMembers(&projects[i], projects)
	}
	return projects
})

func (t tree) addMembers(root *Project, projects []Project) {
	var patterns []manifest.Item
	for _, file := range root.Manifests {
		patterns = append(patterns, t.manifest(path.Split(file)).Members...)
	}
	for i := 0; patterns != nil && i < len(projects); i++ {
		p, listed := &projects[i], false
		if p == root || p.Ecosystem != root.Ecosystem {
			continue
		}
		for _, item := range patterns {
			pattern, excludes := strings.CutPrefix(item.Value, "!")
			if wildcard.Match(path.Join(escapeGlob(root.Dir), pattern), p.Dir) {
				if listed = !excludes; excludes {
					break
				}
			}
		}
		if listed {
			root.Members, p.Workspace = append(root.Members, p.Dir), root.Dir
		}
	}
}

var escapeGlob = strings.NewReplacer(`[`, `\[`, `{`, `\{`, `*`, `\*`, `?`, `\?`).Replace
