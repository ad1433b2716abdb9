# The targets that go past the papers, which the default run leaves out. experiments/catalogue.py lists them.
# Their networks are trained and measured by the rules of modular.smk and painting.smk.


rule experiments:
    """All the experiments, and one report of them."""
    input:
        products_of(*EXPERIMENTS),
        f"{RESULTS}/report/experiments/index.html",


for name in (*EXPERIMENTS, "paper_recipe", "pooled_recipe"):

    rule:
        name:
            name
        input:
            products_of(name),
            f"{RESULTS}/report/{name}/index.html",
