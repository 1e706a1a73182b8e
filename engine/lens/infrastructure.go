package lens

import (
	"cmp"
	"path"
	"slices"

	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/phrase"
)

// platform is a tool that builds, hosts or provisions, known by the names of its files.
type platform struct {
	name, kind string
	// globs match a path's last segments.
	globs []string
	// item, if set, finds what a file declares. A file without any is not the platform's.
	item string
}

var platforms = []platform{
	{"GitHub Actions", "pipeline", []string{".github/workflows/*.yml", ".github/workflows/*.yaml"}, ""},
	{"GitLab CI", "pipeline", []string{".gitlab-ci.yml"}, ""},
	{"CircleCI", "pipeline", []string{".circleci/config.yml"}, ""},
	{"Jenkins", "pipeline", []string{"Jenkinsfile"}, ""},
	{"Azure Pipelines", "pipeline", []string{"azure-pipelines.yml"}, ""},
	{"Terraform", "provisioning", []string{"*.tf"}, `(?m)^resource\s+"([\w-]+)"\s+"([\w-]+)"`},
	{"Pulumi", "provisioning", []string{"Pulumi.yaml"}, ""},
	{"AWS CDK", "provisioning", []string{"cdk.json"}, ""},
	{"Helm", "hosting", []string{"Chart.yaml"}, ""},
	{"Kubernetes", "hosting", []string{"*.yaml", "*.yml"}, `(?m)^kind:\s*["']?(Deployment|StatefulSet|DaemonSet|CronJob|Job|Ingress|Service)\b`},
	{"Fly.io", "hosting", []string{"fly.toml"}, ""},
	{"Vercel", "hosting", []string{"vercel.json"}, ""},
	{"Netlify", "hosting", []string{"netlify.toml"}, ""},
	{"Cloudflare Workers", "hosting", []string{"wrangler.toml", "wrangler.json", "wrangler.jsonc"}, ""},
	{"Render", "hosting", []string{"render.yaml"}, ""},
	{"Serverless Framework", "hosting", []string{"serverless.yml", "serverless.yaml"}, ""},
	{"Procfile", "hosting", []string{"Procfile"}, ""},
}

// platformFiles has, for each platform, the project's own files that are named as its files are.
var platformFiles = index.PerShape(func(s *index.Snapshot) [][]index.ID {
	files := make([][]index.ID, len(platforms))
	for id, f := range s.Files {
		if !isOwn(f) || f.Parsed() {
			continue
		}
		for i, p := range platforms {
			if slices.ContainsFunc(p.globs, func(glob string) bool { return endsAs(f.Path, glob) }) {
				files[i] = append(files[i], index.ID(id))
				break
			}
		}
	}
	return files
})

func endsAs(file, glob string) bool {
	if dir, _ := path.Split(glob); dir == "" {
		file = path.Base(file)
	}
	matched, _ := path.Match(glob, file)
	return matched
}

// evidenceOf returns what shows the platform at a position, and stops at the first file if that is enough.
func evidenceOf(s *index.Snapshot, i int, enough bool) (found []Evidence) {
	for _, id := range platformFiles(s)[i] {
		if platforms[i].item == "" {
			found = append(found, Evidence{Path: s.Files[id].Path, Line: 1})
		} else {
			found = append(found, matches(s, s.Files[id], platforms[i].item)...)
		}
		if enough && found != nil {
			break
		}
	}
	return found
}

func hasInfrastructure(s *index.Snapshot) bool {
	for i, p := range platforms {
		if p.item == "" && platformFiles(s)[i] != nil {
			return true
		}
	}
	if len(containers(s)) > 0 {
		return true
	}
	for i := range platforms {
		if evidenceOf(s, i, true) != nil {
			return true
		}
	}
	return false
}

func deriveInfrastructure(f *Flow) {
	f.addContainers(map[*program]*Node{}, true)
	for i, p := range platforms {
		found := evidenceOf(f.s, i, false)
		names := lists.Distinct(lists.Map(found, func(e Evidence) string { return cmp.Or(e.What, path.Base(e.Path)) }))
		if found != nil {
			f.add(p.name, Node{Name: p.name, Kind: p.kind, Shape: "parallelogram", Group: "delivery", About: phrase.Some(names, maxNamed), Files: filesAt(f.s, found), Evidence: found})
		}
	}
}
