# Both read rdfq.toml, and take all the data: a change to one file can break a rule in another.
- id: rdfq-fix
  name: rdfq fix
  description: Make the safe fixes
  entry: rdfq fix
  language: system
  pass_filenames: false
- id: rdfq-audit
  name: rdfq audit
  description: Fail on a new likely error
  entry: rdfq audit
  language: system
  pass_filenames: false
