# See "Making a release" in docs/install.md. Every file has the commit's date, so that building twice gives the same bytes.
version: 2
project_name: flatiron

before:
  hooks:
    - sh .ci/release-files {{ .Version }}

builds:
  - main: ./cmd/flatiron
    goos: [windows, linux, darwin]
    goarch: [amd64, arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    mod_timestamp: "{{ .CommitTimestamp }}"
    # The cli library's Markdown support would slow every start.
    tags: [urfave_cli_no_docs]
    ldflags: ["-s -w -X main.version=v{{ .Version }}"]

archives:
  - wrap_in_directory: true
    format_overrides:
      - { goos: windows, formats: [zip] }
    builds_info: { owner: root, group: root, mode: 0755 }
    files:
      - { src: "{README.md,CHANGELOG.md,LICENSE*}", info: &plain { owner: root, group: root, mode: 0644, mtime: "{{ .CommitDate }}" } }
      - { src: docs/*.*, info: *plain }
      - { src: "testdata/**", info: *plain }
      - { src: .release/flatiron.1, strip_parent: true, info: *plain }
      - { src: .release/THIRD-PARTY.txt, strip_parent: true, info: *plain }
      - { src: .release/completion/*, dst: completion, info: *plain }

nfpms:
  - formats: [deb]
    file_name_template: "flatiron_{{ .Version }}_{{ .Arch }}"
    maintainer: Flatiron maintainers <maintainers@users.noreply.flatiron.example>
    section: utils
    priority: optional
    description: |-
      iron out flat files for SSIS, BizTalk and other importers
      Rewrites the quoting of a flat file so that a legacy importer loads it right,
      parses it strictly into XML, and shows which cells an importer would corrupt.
    mtime: "{{ .CommitDate }}"
    contents:
      - { src: "{README.md,CHANGELOG.md,LICENSE*}", dst: /usr/share/doc/flatiron/, file_info: *plain }
      - { src: docs/*.*, dst: /usr/share/doc/flatiron/docs/, file_info: *plain }
      - { src: "testdata/**", dst: /usr/share/doc/flatiron/testdata, file_info: *plain }
      - { src: .release/THIRD-PARTY.txt, dst: /usr/share/doc/flatiron/, file_info: *plain }
      - { src: .release/flatiron.1.gz, dst: /usr/share/man/man1/, file_info: *plain }
      - { src: .release/completion/flatiron.bash, dst: /usr/share/bash-completion/completions/flatiron, file_info: *plain }
      - { src: .release/completion/_flatiron, dst: /usr/share/zsh/vendor-completions/, file_info: *plain }
      - { src: .release/completion/flatiron.fish, dst: /usr/share/fish/vendor_completions.d/, file_info: *plain }
      - { src: .release/completion/flatiron.ps1, dst: /usr/share/flatiron/, file_info: *plain }

checksum:
  name_template: SHA256SUMS

# CHANGELOG.md has the changes, and nothing is uploaded.
changelog:
  disable: true
release:
  disable: true
