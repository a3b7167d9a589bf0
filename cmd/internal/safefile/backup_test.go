package safefile

import (
	"os"
	"testing"
)

func TestCopyOverwritesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	var g Group
	for i, text := range []string{"first", "second"} {
		if err := os.WriteFile("file", []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		err := g.copy("file", "backup")
		if kept, _ := os.ReadFile("backup"); string(kept) != "first" || (err == nil) != (i == 0) {
			t.Errorf("copy of %q: %v, and the backup holds %q", text, err, kept)
		}
	}
	if entries, _ := os.ReadDir("."); len(entries) != 2 {
		t.Errorf("the folder holds %v", entries)
	}
}
