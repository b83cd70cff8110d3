"""import-linter's contract for the order of abilities, which is read from their own declarations."""

from importlinter import Contract, ContractCheck, output

from crofter.abilities import all_abilities

PACKAGE = "crofter.abilities"


class DeclaredUses(Contract):
    def check(self, graph, verbose):
        """A cycle of `uses` already fails in `all_abilities`."""
        faults = []
        for name, ability in all_abilities().items():
            for other in all_abilities().keys() - {name}:
                is_imported = graph.direct_import_exists(
                    importer=f"{PACKAGE}.{name}", imported=f"{PACKAGE}.{other}", as_packages=True
                )
                if is_imported != (other in ability.uses):
                    change = "Add {!r} to" if is_imported else "Take {!r} out of"
                    faults.append(f"{change.format(other)} `uses` in crofter/abilities/{name}/__init__.py.")
        return ContractCheck(kept=not faults, metadata={"faults": sorted(faults)})

    def render_broken_contract(self, check):
        for fault in check.metadata["faults"]:
            output.print_error(fault)
