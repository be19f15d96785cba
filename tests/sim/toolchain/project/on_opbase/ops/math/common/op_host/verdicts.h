#pragma once

unsigned Refusal();
