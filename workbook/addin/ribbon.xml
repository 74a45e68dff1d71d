<customUI xmlns="http://schemas.microsoft.com/office/2009/07/customui">
  <ribbon>
    <tabs>
      <tab id="kmeansTab" label="K-means" keytip="K">
        <group id="kmeansRun" label="Cluster">
          <button id="kmeansCluster" label="Cluster" size="large" imageMso="ChartTypeXYScatterInsertGallery"
                  onAction="KMeansRibbon.OnButton" tag="KMeansButtons.ClusterSelection"
                  supertip="Cluster the selected cells, or the table around the selected cell, and add the result sheets."/>
          <button id="kmeansNumbers" label="Cluster Numbers" size="large" imageMso="TableColumnsInsertRight"
                  onAction="KMeansRibbon.OnButton" tag="KMeansButtons.WriteClusterNumbers"
                  supertip="Write each row's cluster in a free column beside the data."/>
          <button id="kmeansChoose" label="Choose k" size="large" imageMso="ChartTypeLineInsertGallery"
                  onAction="KMeansRibbon.OnButton" tag="KMeansButtons.ChooseClusterCount"
                  supertip="Recommend a number of clusters for the selected table, and add a sheet with the evidence."/>
          <button id="kmeansGrade" label="Grade" size="large" imageMso="SortDescendingExcel"
                  onAction="KMeansRibbon.OnButton" tag="KMeansButtons.GradeSelection"
                  supertip="Find the best cut-offs for the selected marks, and add sheets with the grades."/>
        </group>
        <group id="kmeansMore" label="Other methods">
          <button id="kmeansText" label="Text" imageMso="FindDialog"
                  onAction="KMeansRibbon.OnButton" tag="KMeansButtons.TextSelection"
                  supertip="Find the themes in the selected column of free text."/>
          <button id="kmeansSimilar" label="More Like This" imageMso="ResearchPane"
                  onAction="KMeansRibbon.OnButton" tag="KMeansButtons.SimilarSelection"
                  supertip="List the texts that are most like the one in the selected row."/>
          <button id="kmeansFuzzy" label="Fuzzy" imageMso="ChartTypePieInsertGallery"
                  onAction="KMeansRibbon.OnButton" tag="KMeansButtons.FuzzySelection"
                  supertip="Give each row a membership of every cluster."/>
          <button id="kmeansMap" label="Map" imageMso="ViewGridlines"
                  onAction="KMeansRibbon.OnButton" tag="KMeansButtons.MapSelection"
                  supertip="Lay the rows out on a self-organising map."/>
          <button id="kmeansTune" label="Tune" imageMso="WhatIfAnalysisMenu"
                  onAction="KMeansRibbon.OnButton" tag="KMeansButtons.TuneSelection"
                  supertip="Try several values of k, m, dimensions or map size, and pick the best."/>
        </group>
        <group id="kmeansAfter" label="Check and reuse">
          <button id="kmeansTrust" label="Trust" size="large" imageMso="ErrorChecking"
                  onAction="KMeansRibbon.OnButton" tag="KMeansButtons.CheckSelection"
                  supertip="Check how stable the clusters are, and whether the start, one column, skew or outliers decide them."/>
          <button id="kmeansScore" label="Score" size="large" imageMso="CalculateNow"
                  onAction="KMeansRibbon.OnButton" tag="KMeansButtons.ScoreSelection"
                  supertip="Place the selected new rows in the clusters of an earlier result, whose workbook is open."/>
          <button id="kmeansRefit" label="Refit" size="large" imageMso="RefreshAll"
                  onAction="KMeansRibbon.OnButton" tag="KMeansButtons.RefitSelection"
                  supertip="Cluster the selected rows from an earlier result, keeping its numbers and names, and show who moved."/>
        </group>
        <group id="kmeansWatch" label="Watch">
          <button id="kmeansAnimate" label="Animate" size="large" imageMso="MacroPlay"
                  onAction="KMeansRibbon.OnButton" tag="KMeansButtons.AnimateSelection"
                  supertip="Watch the clusters form. On an Animation sheet, play it again, or run from the starting centres that you retyped."/>
          <button id="kmeansBack" label="Back" size="large" imageMso="MailMergeGoToPreviousRecord"
                  onAction="KMeansRibbon.OnButton" tag="KMeansPlayer.StepBack"
                  supertip="Show the iteration before."/>
          <button id="kmeansStep" label="Step" size="large" imageMso="MailMergeGoToNextRecord"
                  onAction="KMeansRibbon.OnButton" tag="KMeansPlayer.StepForward"
                  supertip="Show the next iteration."/>
          <button id="kmeansStop" label="Stop" size="large" imageMso="MacroRecorderStop"
                  onAction="KMeansRibbon.OnStop" supertip="Stop playing. Esc does the same."/>
          <dropDown id="kmeansSpeed" label="Speed" sizeString="Normal__"
                    onAction="KMeansRibbon.OnSpeed" getSelectedItemIndex="KMeansRibbon.GetSpeed">
            <item id="kmeansSlow" label="Slow"/>
            <item id="kmeansNormal" label="Normal"/>
            <item id="kmeansFast" label="Fast"/>
          </dropDown>
        </group>
        <group id="kmeansSetUp" label="Help">
          <button id="kmeansExplain" label="Explain" size="large" imageMso="Help"
                  onAction="KMeansRibbon.OnButton" tag="KMeansExplain.ExplainSelection"
                  supertip="Say what the selected KMEANS formula did, or why it failed."/>
          <button id="kmeansSelfTest" label="Self-test" imageMso="AcceptInvitation"
                  onAction="KMeansRibbon.OnButton" tag="KMeansSelfTest.RunSelfTest"
                  supertip="Check the formulas and buttons in a new workbook."/>
          <button id="kmeansRestart" label="Restart Python" imageMso="Refresh"
                  onAction="KMeansRibbon.OnButton" tag="KMeansHost.StopPython"
                  supertip="Stop Python and free its memory. The next formula or button starts it again."/>
        </group>
      </tab>
    </tabs>
  </ribbon>
</customUI>
