package manifest

var ecosystems = map[string]Ecosystem{
	"Go": Go, "Python": Python, "Rust": Cargo, "Ruby": Bundler, "PHP": Composer, "C#": NuGet, "F#": NuGet, "Dart": Pub,
	"JavaScript": NPM, "TypeScript": NPM, "TSX": NPM, "JSX": NPM, "Vue": NPM, "Svelte": NPM, "Astro": NPM, "Prisma": NPM,
	"Java": Maven, "Kotlin": Maven, "Groovy": Maven, "Scala": Maven,
}

// Governing returns the family of the manifests that declare the packages of a language, or "" if it has none.
func Governing(language string) Ecosystem { return ecosystems[language] }

// Family is the same for ecosystems that govern the same languages: Gradle counts as Maven.
func (e Ecosystem) Family() Ecosystem {
	if e == Gradle {
		return Maven
	}
	return e
}
