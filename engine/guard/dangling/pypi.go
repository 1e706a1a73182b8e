package dangling

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/inventory/manifest"
	"corbel/engine/lang"
	pythonlang "corbel/engine/lang/python"
	"corbel/engine/slash"
)

// pythonPackage is goPackage for Python.
func (s *scene) pythonPackage(c *candidate, imported map[string]bool) bool {
	top := c.to.Target
	required, governed := s.head.required(manifest.Python, c.Path)
	before, _ := s.base.required(manifest.Python, c.Path)
	actual := slices.Concat(slices.Collect(maps.Keys(imported)), pythonlang.StandardModules())
	added := false
	for distribution := range required {
		if supplies(manifest.PythonName(distribution), top) {
			return true
		}
		actual, added = append(actual, strings.ReplaceAll(distribution, "-", "_")), added || !before[distribution]
	}
	var own []string
	namesake := ""
	for _, f := range s.head.Files {
		if dialectOf(f) == python && f.Role != index.Fixture {
			if own = append(own, moduleName(f.Path), path.Base(path.Dir(f.Path))); moduleName(f.Path) == top {
				namesake = f.Path
			}
		}
	}
	if slices.Contains(own, top) && s.extendsPath(c.file) {
		return true
	}
	slip := c.nearest(top, slices.Values(append(actual, own...)))
	if !slip && namesake != "" {
		c.Nearest = namesake
	}
	if !governed && !slip || strings.HasPrefix(top, "_") && !slip || s.unlisted(path.Join(path.Dir(c.Path), top)) {
		return true
	}
	// A module's name need not be its distribution's, and another distribution may bring it along.
	named := s.head.mentioned(top, maySetUpPython) || s.inEnvironment(c.Path, top) || slices.Contains(broughtAlong, top)
	folder, _, _ := strings.Cut(c.Path, "/")
	standalone := slices.Contains([]string{"doc", "docs", "examples", "scripts", "tools", "utils", "benchmarks"}, folder) || c.imp.Flags&lang.Dynamic != 0 || strings.Contains(s.head.text(c.file), "# /// script")
	c.Certain, c.Problem = governed && !named && (slip || !added && !standalone), "no manifest declares a distribution that is known to have "+top
	return false
}

// maySetUpPython reports whether a file could install or locate a module, as a Dockerfile or a CI job does.
func maySetUpPython(f *index.File) bool {
	return dialectOf(f) != python && f.Role != index.Doc && f.Role != index.Fixture
}

// extendsPath reports whether a file may run with more of the project's folders on its module path.
func (s *scene) extendsPath(file *index.File) bool {
	return s.head.mentioned("sys.path", func(f *index.File) bool {
		dir, base := path.Split(f.Path)
		return f == file || (base == "conftest.py" || base == "__init__.py") && strings.HasPrefix(file.Path, dir)
	}) || s.head.mentioned("PYTHONPATH", maySetUpPython)
}

// inEnvironment reports whether a virtual environment in a folder above a file has a module.
func (s *scene) inEnvironment(file, module string) bool {
	for dir := range slash.Above(file) {
		for _, glob := range []string{"*env/lib/*/site-packages/" + module, "*env/lib/*/site-packages/" + module + ".*"} {
			if found, _ := filepath.Glob(filepath.Join(s.head.Repo.Root, dir, glob)); found != nil {
				return true
			}
		}
	}
	return false
}

// supplies reports whether a distribution may hold a module, as python-dateutil holds dateutil and pyyaml yaml.
func supplies(distribution, module string) bool {
	name := manifest.PythonName(module)
	joined := func(name string) string { return strings.ReplaceAll(name, "-", "") }
	for _, form := range []string{name, "py" + name, name + "py", "python" + name} {
		if joined(distribution) == joined(form) || strings.Contains("-"+distribution+"-", "-"+form+"-") {
			return true
		}
	}
	return slices.ContainsFunc(strings.Fields(distributions[module]), func(other string) bool { return strings.HasPrefix(distribution, other) })
}

// distributions gives, for modules whose names do not tell, how the names of their distributions start.
var distributions = map[string]string{
	"attr": "attrs", "bs4": "beautifulsoup", "bson": "pymongo", "corsheaders": "django-cors", "Crypto": "pycrypto", "cv2": "opencv",
	"dns": "dnspython", "django_filters": "django-filter", "fitz": "pymupdf", "git": "gitpython", "google": "protobuf", "grpc": "grpcio",
	"gi": "pygobject", "kafka": "kafka", "markdown_it": "markdown-it", "mpl_toolkits": "matplotlib", "MySQLdb": "mysqlclient", "nacl": "pynacl",
	"osgeo": "gdal", "PIL": "pillow", "pkg_resources": "setuptools", "pylab": "matplotlib", "rest_framework": "djangorestframework",
	"rest_framework_simplejwt": "djangorestframework-simplejwt", "skimage": "scikit-image", "sklearn": "scikit-learn", "win32api": "pywin32",
	"wx": "wxpython", "_pytest": "pytest",
}

// broughtAlong are modules that popular distributions depend on, so that projects often use them without declaring them.
var broughtAlong = strings.Fields(`aiohttp amqp anyio asgiref attr babel blinker botocore certifi cffi charset_normalizer click colorama cryptography dateutil
	docutils filelock fsspec greenlet h11 httpcore httpx huggingface_hub idna importlib_metadata itsdangerous jinja2 joblib jsonschema kombu lxml markupsafe numpy
	packaging pandas PIL pip pkg_resources platformdirs pluggy pydantic pydantic_core pygments pytz requests rich scipy setuptools six sqlalchemy sqlparse starlette
	tokenizers tomli tqdm typing_extensions urllib3 werkzeug yaml yarl`)
