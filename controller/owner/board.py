"""The running board, as its owner's page sees and changes it."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from controller.config import Config
from controller.recognition.sensing import Calibration
from controller.runtime.controller import Controller
from controller.storage.folder import DataFolder

if TYPE_CHECKING:
    from controller.simulator.rig import Rig


@dataclass
class OwnedBoard:
    """A controller, with what it was started from. Its methods wait for the table's thread."""

    controller: Controller
    config: Config
    """As the owner has it, without a simulated board's wiring."""
    calibration: Calibration
    settings_file: Path
    """It need not exist yet."""
    defaults: Config
    """What that file leaves out."""
    rig: "Rig | None" = None

    @property
    def folder(self) -> DataFolder:
        return DataFolder(self.config.board.folder)

    @property
    def wired_config(self) -> Config:
        """The config that the drivers use."""
        return self.rig.configure(self.config) if self.rig else self.config

    def lend_devices(self) -> None:
        self.controller.soon(self.controller.lend_devices).result()

    def reopen(self, forgets: Collection[str] = ()) -> None:
        """Applies `config`, `calibration` and any restored record. The match goes on from its record."""

        def reopen() -> None:
            if self.rig and self.rig.world.kind != self.config.sensors.kind:
                self.rig.rebuild(self.config.sensors.kind)
                self.calibration = self.rig.calibration
            self.controller.reopen(self.wired_config, self.calibration, forgets)

        self.controller.soon(reopen).result()
