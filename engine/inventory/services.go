package inventory

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/inventory/container"
	"corbel/engine/lists"
	"corbel/engine/slash"
)

// Service is a container that a Compose file or a Dockerfile describes.
type Service struct {
	// Name is the one in the Compose file, or else that of the Dockerfile's folder.
	Name string `json:"name"`
	Place
	// Image is what it runs, or what its Dockerfile starts from.
	Image string `json:"image,omitempty"`
	// Dockerfile is set for a service that is built from the repository.
	Dockerfile string   `json:"dockerfile,omitempty"`
	Command    string   `json:"command,omitempty"`
	Ports      []string `json:"ports,omitempty"`
	Needs      []string `json:"needs,omitempty"`
	// NeededAt has the place that states each of Needs.
	NeededAt map[string]Place `json:"-"`
	// Context is the folder that it is built from, if a Compose file says so.
	Context string `json:"-"`
}

var readContainers = index.PerContent(container.Read)

var containerFiles = pathsWhere(func(file string) bool { return container.IsCompose(file) || container.IsDockerfile(file) })

// Services returns those of the Compose files, and then the Dockerfiles that none of them builds.
func Services(s *index.Snapshot) (services []Service) {
	var images []Service
	files := slices.Clone(containerFiles(s))
	// compose.yml comes before compose.override.yml, which only adds to it.
	slices.SortStableFunc(files, func(a, b string) int {
		return cmp.Or(cmp.Compare(path.Dir(a), path.Dir(b)), len(slash.Stem(a))-len(slash.Stem(b)))
	})
	for _, file := range files {
		found, _ := readContainers(s, s.File(file)) // see Problems
		for _, c := range found {
			service := Service{c.Name, Place{file, c.Line}, c.Image, "", c.Command, c.Ports, c.Needs, map[string]Place{}, ""}
			for i, name := range c.Needs {
				service.NeededAt[name] = Place{file, c.NeedLines[i]}
			}
			if c.Name == "" {
				service.Name, service.Dockerfile = dockerfileName(s, file), file
				images = append(images, service)
				continue
			}
			if c.Context != "" && !strings.Contains(c.Context, "://") {
				service.Context = path.Join(path.Dir(file), c.Context)
				service.Dockerfile = path.Join(service.Context, c.Dockerfile)
			}
			if i := slices.IndexFunc(services, service.extends); i >= 0 {
				services[i] = services[i].with(service)
			} else {
				services = append(services, service)
			}
		}
	}
	built := map[string]bool{}
	for i, service := range services {
		if j := slices.IndexFunc(images, func(image Service) bool { return image.Path == service.Dockerfile }); j >= 0 {
			built[service.Dockerfile], services[i].Image, services[i].Command = true, images[j].Image, cmp.Or(service.Command, images[j].Command)
			if service.Ports == nil {
				services[i].Ports = images[j].Ports
			}
		}
	}
	return append(services, slices.DeleteFunc(images, func(image Service) bool { return built[image.Path] })...)
}

// extends reports whether s, from a later Compose file, adds to base and is not another service of its name.
func (s Service) extends(base Service) bool {
	agree := func(a, b string) bool { return a == "" || b == "" || a == b }
	return s.Name == base.Name && s.Path != base.Path && path.Dir(s.Path) == path.Dir(base.Path) && agree(s.Image, base.Image) && agree(s.Dockerfile, base.Dockerfile)
}

func (s Service) with(more Service) Service {
	s.Image, s.Dockerfile, s.Command = cmp.Or(s.Image, more.Image), cmp.Or(s.Dockerfile, more.Dockerfile), cmp.Or(s.Command, more.Command)
	s.Ports, s.Needs = lists.AppendNew(slices.Clip(s.Ports), more.Ports...), lists.AppendNew(slices.Clip(s.Needs), more.Needs...)
	maps.Copy(more.NeededAt, s.NeededAt)
	s.NeededAt, s.Context = more.NeededAt, cmp.Or(s.Context, more.Context)
	return s
}

// ImageName is the service's image without its registry, owner, tag and digest.
func (s Service) ImageName() string {
	image, _, _ := strings.Cut(s.Image, "@")
	name, _, _ := strings.Cut(path.Base(image), ":")
	return name
}

// Copies returns what the service's Dockerfile takes from its context.
func (s Service) Copies(in *index.Snapshot) []container.Copy {
	if f := in.File(s.Dockerfile); f != nil && container.IsDockerfile(f.Path) {
		if images, _ := readContainers(in, f); images != nil { // see Problems
			return images[0].Copies
		}
	}
	return nil
}

// dockerfileName takes what a Dockerfile's name adds, as in Dockerfile.worker, or else its folder's name.
func dockerfileName(s *index.Snapshot, file string) string {
	name := strings.Trim(strings.NewReplacer("dockerfile", "", "containerfile", "").Replace(strings.ToLower(path.Base(file))), ".-")
	if dir := path.Dir(file); name == "" && dir != "." {
		return path.Base(dir)
	}
	if projects := Projects(s); name == "" && len(projects) > 0 && projects[0].Dir == "." && projects[0].Name != "" {
		return path.Base(projects[0].Name)
	}
	return cmp.Or(name, "root")
}
