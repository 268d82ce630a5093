// The parts of ECharts that the page uses. They are a file of their own, so the first rows do not wait for them.
import { BarChart, LineChart, PieChart, ScatterChart } from 'echarts/charts';
import { GridComponent, LegendScrollComponent } from 'echarts/components';
import { helper, init, use } from 'echarts/core';
import { CanvasRenderer } from 'echarts/renderers';

use([BarChart, LineChart, PieChart, ScatterChart, GridComponent, LegendScrollComponent, CanvasRenderer]);

export { helper, init };
