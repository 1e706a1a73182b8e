package wiring

import (
	"path"
	"strings"

	"corbel/engine/index"
	"corbel/engine/inventory"
	"corbel/engine/lang"
)

// addPages adds the routes that Next.js makes of the files under app and pages.
func (v *server) addPages() {
	for _, f := range v.Files {
		if !strings.HasSuffix(f.Path, "package.json") || f.Role != index.Config || !mentions(f, "next") {
			continue
		}
		if m, _ := inventory.ReadManifest(v.Snapshot, f); m == nil || m.Uses("next") == 0 {
			continue
		}
		r := &router{framework: next}
		for _, folder := range []string{"app", "src/app", "pages", "src/pages"} {
			dir := path.Join(path.Dir(f.Path), folder)
			for id, page := range v.Under(dir) {
				if readable(page) || path.Ext(page.Path) == ".mdx" {
					v.addPage(r, id, strings.TrimPrefix(strings.TrimSuffix(page.Path, path.Ext(page.Path)), dir), path.Base(folder) == "app")
				}
			}
		}
	}
}

func (v *server) addPage(r *router, id index.ID, name string, inApp bool) {
	add := func(method, url, export string) {
		h := Handler{Site: Site{id, 1}}
		for _, s := range v.Files[id].Facts.Symbols {
			if s.Parent == 0 && (s.Name == export || export == "default" && s.Exported && s.Kind == lang.Function && !h.Found && !isPageHook(s.Name)) {
				h = Handler{Site{id, s.Line}, s.Name, true}
			}
		}
		site := h.Site
		if !h.Found || strings.HasPrefix(url, "/api") {
			if at, ok := v.declaration(v.member(v.load(id), export)); ok {
				h = Handler{at, export, true}
			}
		}
		v.endpoints = append(v.endpoints, &endpoint{r, []string{method}, url, site, h})
	}
	dir, base := path.Split(name)
	if inApp {
		name = dir
	}
	url, served := pageURL(strings.TrimSuffix(name, "/index"), inApp)
	switch {
	case !served || inApp && base != "page" && base != "route":
	case inApp && base == "route":
		for _, verb := range verbs {
			if _, ok := v.export(v.load(id), verb); ok {
				add(verb, url, verb)
			}
		}
	case !inApp && strings.HasPrefix(url+"/", "/api/"):
		add(Any, url, "default")
	default:
		add("GET", url, "default")
	}
}

func isPageHook(name string) bool {
	return strings.HasPrefix(name, "generate") || strings.HasPrefix(name, "getS")
}

// pageURL reads a file's path as a route's. Private and intercepting folders serve none.
func pageURL(name string, inApp bool) (url string, served bool) {
	for segment := range strings.SplitSeq(name, "/") {
		switch {
		case strings.HasPrefix(segment, "_") || strings.HasPrefix(segment, "(."):
			return "", false
		case segment == "" || inApp && (segment[0] == '(' || segment[0] == '@'):
		case strings.Contains(segment, "[..."):
			url += "/*"
		case segment[0] == '[':
			url += "/:" + strings.Trim(segment, "[]")
		default:
			url += "/" + segment
		}
	}
	return url, true
}
