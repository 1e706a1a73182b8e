package manifest

import "testing"

func TestAGroupIsForDevelopmentByAWholeWord(t *testing.T) {
	for name, want := range map[string]bool{
		"requirements-dev.txt": true, "test_requirements.txt": true, "docs": true, "Testing": true, "typing": true, "pytest": true, "linters": true,
		"group :development, :test do": true, "requirements-docker.txt": false, "devices": false, "docx": false, "prototype": false, "latest": false,
	} {
		if isDevGroup(name) != want {
			t.Errorf("%s: want %t", name, want)
		}
	}
}
