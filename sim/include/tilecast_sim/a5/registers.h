// The register API of Ascend 950.
#pragma once
